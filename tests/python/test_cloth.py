"""A cloth that is stepped."""

import gc

import moulage
import numpy as np
import pytest


@pytest.fixture
def scene():
    scene = moulage.Scene()
    scene.add_plane("sheet", size=1, segments=12, position=(0, 1, 0))
    return scene


def test_steps_and_changes_give_the_bits_of_the_operation(scene):
    setup = {"pins": [0, 12], "colliders": [{"sphere": {"center": (0, 0.5, 0), "radius": 0.3}}]}
    whole = scene.copy()
    whole.cloth_simulate("sheet", seconds=0.5, events=[{"frame": 10, "unpin": [0]}], **setup)
    with scene.cloth("sheet", **setup) as cloth:
        cloth.step(10)
        cloth.change(unpin=[0])
        while cloth.frame < 30:
            cloth.step()
        assert (scene.mesh("sheet").positions[:, 1] == 0).all()
    assert cloth.seconds == 0.5 and not cloth.at_rest
    assert (scene.mesh("sheet").positions == whole.mesh("sheet").positions).all()
    assert np.allclose(cloth.positions, scene.mesh("sheet", world=True).positions)
    scene.undo()
    assert (scene.mesh("sheet").positions[:, 1] == 0).all()


def test_it_falls_freely_after_its_scene_is_gone():
    scene = moulage.Scene()
    scene.add_plane("sheet", segments=4)
    cloth = scene.cloth("sheet", drag=0)
    scene.object_delete("sheet")
    with pytest.raises(moulage.Error, match="no longer in the scene"):
        cloth.apply()
    del scene
    gc.collect()
    start = cloth.positions
    cloth.step(60)
    assert np.allclose(cloth.positions - start, (0, -9.81 / 2, 0), atol=0.1)


def test_it_goes_on_after_an_interruption(scene):
    def stop_once_moving(task, fraction):
        if fraction > 0:
            raise KeyboardInterrupt

    cloth, twin = scene.cloth("sheet", pins=[0]), scene.cloth("sheet", pins=[0])
    scene.progress = stop_once_moving
    with pytest.raises(KeyboardInterrupt):
        cloth.step(10**9)
    scene.progress = None
    cloth.step(2)
    twin.step(cloth.frame)
    assert (cloth.positions == twin.positions).all()
    assert cloth._repr_png_() != scene._repr_png_()


def test_a_bad_change_is_refused(scene):
    cloth = scene.cloth("sheet")
    with pytest.raises(ValueError, match="9999"):
        cloth.change(pin=[9999])
    with pytest.raises(ValueError, match="frames"):
        cloth.step(-1)
    cloth.step()
