"""Meshes, images and tangents as NumPy arrays."""

import gc
import os
import pickle

import moulage
import numpy as np
import pytest

SQUARE = np.float32([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
UP = np.float32([[0, 0, 1]] * 4)


def test_an_array_keeps_its_memory_and_its_values():
    scene = moulage.Scene(history=0)
    scene.add_sphere("ball", subdivisions=6)
    view = scene.mesh("ball").positions[::2]
    assert np.shares_memory(view, scene.mesh("ball").positions)
    with pytest.raises(ValueError, match="read-only"):
        view[0] = 0
    scene.sculpt_stroke("ball", brush="inflate", radius=3, dabs=[[0, 1, 0]])
    scene.set_positions("ball", np.zeros((40962, 3)))
    del scene
    gc.collect()
    moulage.Scene().add_sphere("other", radius=9, subdivisions=6)
    assert np.allclose(np.linalg.norm(view, axis=1), 1)


def test_arrays_give_their_memory_back():
    def megabytes():
        with open("/proc/self/statm") as file:
            return int(file.read().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6

    sizes = []
    for _ in range(12):
        scene = moulage.Scene()
        scene.add_mesh("dust", np.ones((1_000_000, 3)), [[0, 1, 2]])
        assert scene.mesh("dust").positions[-1, 0] == 1
        sizes.append(megabytes())
    assert sizes[-1] - sizes[3] < 100  # A leak would be 190


def test_polygons_and_corner_attributes_go_in_and_come_out():
    scene, points = moulage.Scene(), [*SQUARE, [2, 0.1, 0]]
    uvs = np.arange(14, dtype=np.float32).reshape(7, 2)
    scene.add_mesh("flag", points, [[0, 1, 2, 3], [1, 4, 2]], uvs=uvs, position=(0, 0, 5))
    mesh = scene.mesh("flag")
    assert (mesh.positions == points).all() and mesh.face_starts.tolist() == [0, 4, 7]
    assert (mesh.corner_attributes["TEXCOORD_0"] == uvs).all() and len(mesh.triangles) == 3
    with pytest.raises(moulage.Error, match="split=True"):
        _ = mesh.uvs

    split = scene.mesh("flag", split=True, world=True)
    assert len(split.positions) == len(split.uvs) == 7
    assert (split.positions[:, 2] == 5).all() and (split.normals == UP[0]).all()
    scene.undo()
    assert scene.objects == []


def test_positions_and_masks_can_be_set(ball):
    ball.object_transform("ball", position=(10, 0, 0), scale=2)
    before = ball.mesh("ball").positions
    ball.set_positions("ball", ball.mesh("ball", world=True).positions + (0, 2, 0), world=True)
    assert np.allclose(ball.mesh("ball").positions, before + (0, 1, 0))
    ball.undo()
    ball.set_mask("ball", before[:, 0] > 0)
    ball.sculpt_stroke("ball", brush="inflate", radius=9, dabs=[[10, 2, 0]])
    moved = (ball.mesh("ball").positions != before).any(axis=1)
    assert (moved == (before[:, 0] <= 0)).all()


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ("4", lambda s: s.add_mesh("a", SQUARE, [[0, 1, 4]])),
        ("holds -1", lambda s: s.add_mesh("a", SQUARE, np.array([[0, 1, -1]]))),
        ("integers", lambda s: s.add_mesh("a", SQUARE, np.array([[0, 1, 2.5]]))),
        ("under 3", lambda s: s.add_mesh("a", SQUARE, [[0, 1]])),
        ("a row for each face", lambda s: s.add_mesh("a", SQUARE, [0, 1, 2])),
        ("finite", lambda s: s.add_mesh("a", SQUARE + np.inf, [[0, 1, 2]])),
        ("2 rows", lambda s: s.add_mesh("a", SQUARE, [[0, 1, 2]], normals=UP[:2])),
        ("642 vertices", lambda s: s.set_positions("ball", SQUARE)),
        ("finite", lambda s: s.set_positions("ball", np.full((642, 3), np.nan))),
        ("from 0 to 1", lambda s: s.set_mask("ball", np.full(642, 2))),
        ("uint8", lambda s: s.add_canvas("a", image=np.zeros((4, 4), int))),
        ("each side", lambda s: s.add_canvas("a", image=np.zeros((0, 4)))),
        (r"\(n, 2\)", lambda s: moulage.generate_tangents(SQUARE, UP, SQUARE)),
        ("3 normals", lambda s: moulage.generate_tangents(SQUARE, UP[:3], SQUARE[:, :2])),
        ("4", lambda s: moulage.generate_tangents(SQUARE, UP, SQUARE[:, :2])),
        ("9", lambda s: moulage.generate_tangents(SQUARE, UP, SQUARE[:, :2], [0, 1, 9])),
    ],
)
def test_bad_arrays_are_refused(ball, words, call):
    with pytest.raises((ValueError, TypeError), match=words):
        call(ball)
    assert len(ball.objects) == 1


def test_tangents_follow_u_and_their_sign_follows_v():
    triangles = [[0, 1, 2], [0, 2, 3]]
    for flip, expected in [((1, 1), [1, 0, 0, 1]), ((-1, 1), [-1, 0, 0, -1])]:
        tangents = moulage.generate_tangents(SQUARE, UP, SQUARE[:, :2] * flip, triangles)
        assert tangents.dtype == np.float32 and tangents.tolist() == [expected] * 6
    quad = moulage.generate_tangents(SQUARE, UP, SQUARE[:, :2], [[0, 1, 2, 3]])
    assert quad.tolist() == [[1, 0, 0, 1]] * 4
    assert moulage.generate_tangents(SQUARE[:0], UP[:0], SQUARE[:0, :2]).shape == (0, 4)


def test_tangents_are_the_same_bits_in_any_layout():
    scene = moulage.Scene()
    scene.add_torus("ring")
    mesh = scene.mesh("ring", split=True)
    expected = moulage.generate_tangents(mesh.positions, mesh.normals, mesh.uvs, mesh.triangles)
    corners = mesh.triangles.ravel()
    assert np.abs((expected[:, :3] * mesh.normals[corners]).sum(axis=1)).max() < 1e-5

    packed = np.hstack([mesh.positions, mesh.normals, mesh.uvs], dtype=np.float32)
    for rows, indices in [
        (packed, corners.astype(np.uint16)),
        (packed[corners], None),
        (np.asfortranarray(packed), mesh.triangles.tolist()),
        (packed[::-1], len(packed) - 1 - corners),
        (packed.astype(">f4"), corners.astype(">i8")),
    ]:
        found = moulage.generate_tangents(*np.hsplit(rows, [3, 6]), indices, threads=1)
        assert found.tobytes() == expected.tobytes()


def test_pixels_go_in_and_come_out():
    pixels = np.random.default_rng(1).integers(0, 256, (32, 64, 3), np.uint8)
    scene = moulage.Scene()
    scene.add_canvas("print", image=pixels)
    assert (scene.texture("print")[..., :3] == pixels).all()
    scene.paint_stroke("print", color="#ff0000", radius=4, uv=[[0.75, 0.25]])
    assert scene.texture("print")[8, 48].tolist() == [255, 0, 0, 255]

    scene.add_plane("floor")
    scene.material_set("floor", occlusion_texture=np.full((4, 4), 0.2))
    assert (scene.texture("floor", "occlusion")[..., 0] == 51).all()
    with pytest.raises(moulage.Error, match="no normal texture"):
        scene.texture("floor", "normal")


def test_a_picture_is_an_array_that_jupyter_shows(ball):
    ball.material_set("ball", color="#00ff00", unlit=True)
    ball.render("ball.png", size=(64, 48), background="#0000ff")
    picture = ball.picture(size=(64, 48), background="#0000ff")
    assert picture.shape == (48, 64, 4) and picture[0, 0].tolist() == [0, 0, 255, 255]
    assert picture[24, 32, 1] > 200 > picture[24, 32, 2]
    with open("ball.png", "rb") as file:
        assert picture._repr_png_() == file.read()
    assert ball._repr_png_().startswith(b"\x89PNG") and moulage.Scene()._repr_png_() is None
    assert picture[0, 0]._repr_png_() is None
    assert type(picture / 255) is np.ndarray and type(picture.max()) is np.uint8
    assert (pickle.loads(pickle.dumps(picture)) == picture).all()
