"""Operations as methods."""

import copy
import inspect
import json
import keyword
import os
import pickle
import subprocess
from pathlib import Path

import moulage
import numpy as np
import pytest


def test_every_operation_is_a_method_with_its_fields_and_their_help():
    schema = json.loads(subprocess.check_output(["moulage", "ops", "--schema"]))
    operations = schema["properties"]["steps"]["items"]["oneOf"]
    assert len(operations) > 50

    def spelt(name):
        return name.replace(".", "_") + "_" * keyword.iskeyword(name)

    for operation in operations:
        method = getattr(moulage.Scene, spelt(operation["title"]))
        fields = {spelt(name) for name in operation["properties"]} - {"op"}
        assert set(inspect.signature(method).parameters) == fields | {"self"}
        words = "".join(method.__doc__.split())
        assert "".join(operation["description"].split()) in words
        assert all(f"{name}:" in words for name in fields)


def test_methods_write_the_bytes_that_a_recipe_does():
    path = [[0, 1, 0], [0, 0, 1]]
    steps = [
        {"op": "add.sphere", "name": "rock", "subdivisions": 4, "uvs": True},
        {"op": "sculpt.stroke", "object": "rock", "brush": "clay", "radius": 0.3, "path": path},
        {"op": "paint.stroke", "object": "rock", "color": "#ff0000", "radius": 0.1, "path": path},
        {"op": "export", "path": "recipe.glb"},
    ]
    Path("recipe.json").write_text(json.dumps({"steps": steps}))
    subprocess.run(["moulage", "run", "recipe.json"], check=True)

    scene = moulage.Scene(threads=1)
    scene.add_sphere("rock", subdivisions=np.int64(4), uvs=np.True_)
    figures = scene.sculpt_stroke("rock", brush="clay", radius=0.3, path=np.float32(path))
    scene.apply(**steps[2] | {"path": np.float64(path)})
    scene.export(Path("python.glb"))
    assert figures["dabs"] > 1 and isinstance(figures["dabs"], int)
    assert Path("python.glb").read_bytes() == Path("recipe.glb").read_bytes()


def test_a_recipe_takes_settings_and_leaves_its_scene():
    step = {"op": "add.cube", "name": "${name}", "size": "${size}"}
    Path("box.json").write_text(json.dumps({"steps": [step, {"op": "export", "path": "a.obj"}]}))
    scene = moulage.run("box.json", "out", settings={"name": "7", "size": (2, 4, 6)})
    assert scene.mesh("7").positions.max(axis=0).tolist() == [1, 2, 3]
    assert [each["op"] for each in scene.report] == ["add.cube", "export"]
    assert Path("out/a.obj").exists()


def test_undo_and_copies(ball):
    before, twin = ball.mesh("ball").positions, copy.deepcopy(ball)
    ball.sculpt_stroke("ball", brush="grab", radius=1, dabs=[[0, 1, 0]], delta=[0, 1, 0])
    sent = pickle.loads(pickle.dumps(ball))
    assert sent.mesh("ball").positions[:, 1].max() > 1.5
    assert (twin.mesh("ball").positions == before).all()
    ball.undo()
    assert (ball.mesh("ball").positions == before).all()
    with pytest.raises(moulage.Error):
        sent.undo()


def test_objects_know_their_places():
    scene = moulage.Scene()
    scene.add_group("shelf", position=(0, 2, 0))
    scene.add_cube("box", parent="shelf", position=(1, 0, 0))
    shelf, box = scene.objects
    assert (box.name, box.parent, box.has_mesh, shelf.has_mesh) == ("box", shelf.id, True, False)
    assert (box.world_matrix @ [0, 0, 0, 1]).tolist() == [1, 2, 0, 1]
    assert repr(scene) == "<moulage.Scene of 'shelf', 'box'>"


def test_names_and_paths_are_taken_as_they_are(ball):
    for name in ("${x} $${y}.ply", "größe 球.ply", os.fsdecode(b"caf\xe9.ply")):
        ball.export(name)
        assert len(moulage.Scene(name).objects) == 1 and os.path.exists(name)


@pytest.mark.parametrize(
    ("kind", "words", "call"),
    [
        (TypeError, "raduis", lambda s: s.add_sphere("a", raduis=1)),
        (TypeError, '"radius" cannot be a object', lambda s: s.add_sphere("a", radius=object())),
        (ValueError, "above 0, not -1", lambda s: s.add_sphere("a", radius=-1)),
        (ValueError, '"position": nan', lambda s: s.add_sphere("a", position=[0, np.nan, 0])),
        (ValueError, "too large", lambda s: s.add_sphere("a", radius=10**30)),
        (ValueError, '"sculpt.stroke"', lambda s: s.apply("sculpt.strok")),
        (ValueError, "threads", lambda s: moulage.Scene(threads=0)),
        (moulage.Error, 'did you mean "ball"', lambda s: s.mesh("bal")),
        (FileNotFoundError, "absent.glb", lambda s: s.import_("absent.glb")),
        (FileNotFoundError, "absent.json", lambda s: moulage.run("absent.json")),
        (OSError, "cannot write", lambda s: s.export("/dev/null/a.glb")),
    ],
)
def test_faults_are_ordinary_exceptions(ball, kind, words, call):
    with pytest.raises(kind, match=words) as raised:
        call(ball)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    assert [each.name for each in ball.objects] == ["ball"]


def test_a_list_that_holds_itself_is_refused(ball):
    points = []
    points.append(points)
    with pytest.raises(ValueError, match="holds itself"):
        ball.sculpt_stroke("ball", path=points)


def test_a_warning_points_at_the_callers_line(ball):
    ball.add_cube("box")
    ball.object_show("box", visible=False)
    with pytest.warns(moulage.MoulageWarning, match="hidden") as caught:
        ball.export("ball.glb")
    assert caught[0].filename == __file__
