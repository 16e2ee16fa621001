"""python_calls.py PROGRAM FOLDER: times calls from Python, turn about with the same ones in C++."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import moulage
import numpy as np

ROUNDS, TURNS, CALLS = 7, 12, 5
ANGLES = np.linspace(0, 1.5, 30)
PATH = np.stack([np.sin(ANGLES), np.zeros_like(ANGLES), np.cos(ANGLES)], axis=1)
STROKE: dict[str, object] = {"radius": 0.1, "strength": 0.01, "path": PATH.tolist()}
STEPS: dict[str, Any] = {
    "setup": [
        {"op": "add.sphere", "name": "small", "subdivisions": 7},
        {"op": "add.sphere", "name": "large", "subdivisions": 8},
        {"op": "add.plane", "name": "sheet", "size": 1, "segments": 49},
    ],
    "small": STROKE | {"object": "small"},
    "large": STROKE | {"object": "large"},
    "cloth": {"op": "cloth.simulate", "object": "sheet", "pins": [0, 49]},
}


def compare(
    native: subprocess.Popen[str],
    name: str,
    work: Callable[[], Any],
    figure_of: Callable[[Any], float],
) -> dict[str, float]:
    """The median C++ time, and that times the median ratio within a turn."""
    assert native.stdin and native.stdout
    times, ratios = [], []
    for _ in range(TURNS):
        time.sleep(0.002)  # So that the other side's threads have stopped spinning
        print(name, CALLS, file=native.stdin, flush=True)
        seconds, figure = json.loads(native.stdout.readline())
        time.sleep(0.002)
        start = time.perf_counter()
        for _ in range(CALLS - 1):
            work()
        result = work()
        ratios.append((time.perf_counter() - start) / seconds)
        times.append(seconds / CALLS)
        assert figure_of(result) == figure, f"{name}: the two sides did different work"
        del result
    cpp = 1000 * statistics.median(times)
    return {"cpp": cpp, "python": cpp * statistics.median(ratios)}


def import_times() -> dict[str, float]:
    def once(module: str) -> float:
        code = f"from time import time; start = time(); import {module}; print(time() - start)"
        return 1000 * float(subprocess.check_output([sys.executable, "-c", code]))

    turns = [{module: once(module) for module in ("numpy", "moulage")} for _ in range(11)]
    return {module: statistics.median(turn[module] for turn in turns) for module in turns[0]}


def call_times(program: str, folder: Path) -> dict[str, dict[str, float]]:
    scene = moulage.Scene()
    scene.add_sphere("globe", subdivisions=6, uvs=True)
    mesh = scene.mesh("globe", split=True)
    vertices = np.hstack([mesh.positions, mesh.normals, mesh.uvs], dtype=np.float32)
    vertices.tofile(folder / "vertices")
    mesh.triangles.tofile(folder / "indices")
    (folder / "steps.json").write_text(json.dumps(STEPS))
    positions, normals, uvs = np.hsplit(vertices, [3, 6])

    scene = moulage.Scene()
    for step in STEPS["setup"]:
        scene.apply(**step)
    cloth = scene.cloth("sheet", pins=STEPS["cloth"]["pins"])
    small, large = (STEPS[name] | {"path": PATH} for name in ("small", "large"))
    works: dict[str, tuple[Callable[[], Any], Callable[[Any], float]]] = {
        "tangents": (
            lambda: moulage.generate_tangents(positions, normals, uvs, mesh.triangles),
            lambda tangents: float(tangents.flat[tangents.size // 2]),
        ),
        "small": (lambda: scene.sculpt_stroke(**small), lambda figures: figures["dabs"]),
        "large": (lambda: scene.sculpt_stroke(**large), lambda figures: figures["dabs"]),
        "cloth": (cloth.step, lambda _: float(cloth.positions[-1, 1])),
    }
    pipe = subprocess.PIPE
    with subprocess.Popen([program, folder], stdin=pipe, stdout=pipe, text=True) as native:
        return {name: compare(native, name, *work) for name, work in works.items()}


def main(program: str, folder: Path) -> None:
    # Where its memory lies sways a process by more than Python does, so there are several.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        rounds = list(pool.map(call_times, [program] * ROUNDS, [folder] * ROUNDS))
    middle = {
        name: sorted((each[name] for each in rounds), key=lambda t: t["python"] / t["cpp"])[
            ROUNDS // 2
        ]
        for name in rounds[0]
    }
    print(json.dumps(middle | {"import": import_times()}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
