"""moulage.batch() on executors. tests/cli/batch.test.mjs covers what counts as finished."""

import json
import multiprocessing
import os
import signal
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import moulage
import psutil
import pytest

SMALL = {"triangles": 100, "size": 32, "maps": ["normal"]}


def make_models(count):
    for index in range(count):
        scene = moulage.Scene()
        scene.add_sphere("rock", radius=1 + index, subdivisions=3)
        scene.export(f"in/{index % 2}/rock{index}.ply")


def write_recipe(*steps):
    first, last = {"op": "import", "path": "${input}", "name": "it"}, {"op": "export"}
    steps = [first, *steps, last | {"path": "${name}.glb"}]
    Path("recipe.json").write_text(json.dumps({"steps": steps}))
    return "recipe.json"


def contents(folder):
    """Of every file, hidden or not, but for the batch's records."""
    files = (each for each in Path(folder).rglob("*") if each.parent.name != ".moulage-batch")
    return {each.relative_to(folder): each.read_bytes() for each in files if each.is_file()}


@pytest.mark.parametrize(
    "make_executor",
    [
        nullcontext,
        ThreadPoolExecutor,
        lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
    ],
)
def test_it_does_what_the_command_does(make_executor):
    make_models(4)
    Path("in/bad.obj").write_text("f 1 2 3\n")
    options = ["--triangles", "100", "--size", "32", "--maps", "normal"]
    assert subprocess.run(["moulage", "batch", "gameready", "in", "-o", "a", *options]).returncode

    heard = []
    with make_executor() as executor, pytest.warns(moulage.MoulageWarning, match="bad.obj"):
        common = {"settings": SMALL, "executor": executor}
        result = moulage.batch(
            "gameready", "in", "b", progress=lambda *x: heard.append(x), **common
        )
        again = moulage.batch("gameready", [Path("in")], "a", **common)
    assert len(contents("a")) == 4 and contents("a") == contents("b")
    assert result.summary.endswith("4 made, 0 skipped, 1 failed") and not result
    assert again.summary.endswith("0 made, 4 skipped, 1 failed")
    assert result.made[0].outputs == [Path("b/0/rock0.glb").resolve()]
    assert again.skipped[0].outputs == [Path("a/0/rock0.glb").resolve()]
    assert result.made[0].steps[1]["triangles"] <= 100 and "of 5 files" in heard[0][0]
    with pytest.raises(moulage.Error, match="bad.obj"):
        result.check()


def test_a_wrong_request_raises_before_any_work():
    make_models(2)
    with pytest.raises(ValueError, match='did you mean "size"'):
        moulage.batch("gameready", "in", "out", settings={"sise": 3})
    assert not Path("out").exists()


def test_a_file_that_runs_out_of_memory_takes_no_other_with_it():
    make_models(2)
    with open("in/huge.glb", "wb") as file:
        file.truncate(500_000_000)  # It takes no room on the disk.
    command = f"ulimit -v 400000; moulage batch {write_recipe()} in -o out --threads 2"
    done = subprocess.run(["bash", "-c", command], capture_output=True, text=True)
    assert done.returncode == 1 and "huge.glb: out of memory" in done.stdout
    assert sorted(map(str, contents("out"))) == ["0/rock0.glb", "1/rock1.glb"]


def test_an_exception_from_progress_ends_the_workers():
    make_models(2)
    recipe = write_recipe({"op": "cloth.simulate", "object": "it", "seconds": 3600, "fps": 1000})
    before = psutil.Process().children()

    def interrupt(task, fraction):
        if task.endswith("of 2 files"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        moulage.batch(recipe, "in", "out", progress=interrupt)
    assert psutil.Process().children() == before and not Path("out").exists()


def test_a_dask_cluster_loses_a_worker_midway():
    from distributed import Client, LocalCluster

    make_models(10)
    recipe = write_recipe(
        {"op": "export", "path": "${name}.obj"},
        {"op": "mesh.subdivide", "object": "it", "levels": 2},
        {"op": "gameready", "triangles": 300, "size": 128},
    )
    assert moulage.batch(recipe, "in", "local")

    def is_at_work(worker):
        return any(child.name() == "moulage" for child in psutil.Process(worker).children())

    killed = []
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # Only its health checks
    )
    with cluster, Client(cluster) as client:
        workers = list(client.run(os.getpid).values())

        def kill_one_midway(task, fraction):
            while fraction >= 0.2 and not killed and len(contents("cluster")) < 20:
                busy = next(filter(is_at_work, workers), None)
                if busy:
                    os.kill(busy, signal.SIGKILL)
                    killed.append(busy)
                time.sleep(0.002)

        options = {"executor": client.get_executor(), "progress": kill_one_midway}
        result = moulage.batch(recipe, "in", "cluster", **options)
        assert killed and killed[0] not in client.run(os.getpid).values()
        assert result and len(result.outcomes) == 10
        assert len(contents("local")) == 20 and contents("cluster") == contents("local")

        os.remove("cluster/0/rock0.glb")
        again = moulage.batch(recipe, "in", "cluster", executor=client)
        assert again.summary.endswith("1 made, 9 skipped, 0 failed")
        assert contents("cluster") == contents("local")
