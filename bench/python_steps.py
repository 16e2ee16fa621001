"""python_steps.py STEPS.json: prints the seconds of each step, as a method of a Scene."""

import json
import keyword
import os
import sys
import time
import warnings
from pathlib import Path

import moulage

file = Path(sys.argv[1])
os.chdir(file.parent)
warnings.simplefilter("ignore")
scene = moulage.Scene()
seconds = []
for step in json.loads(file.read_text()):
    op = step.pop("op")
    method = getattr(scene, op.replace(".", "_") + "_" * keyword.iskeyword(op))
    start = time.perf_counter()
    method(**step)
    seconds.append(time.perf_counter() - start)
print(json.dumps(seconds))
