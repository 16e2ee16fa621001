"""Lets Blender start and stop: blender -b -P blender_nothing.py"""

print("{}")
