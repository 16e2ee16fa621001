"""The GIL, Ctrl-C and progress. Each long step here would run for hours if it were not stopped."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import moulage
import pytest


@pytest.fixture
def scene():
    scene = moulage.Scene()
    scene.add_plane("sheet", segments=16)
    return scene


def run_for_hours(scene):
    scene.cloth_simulate("sheet", pins=[0], seconds=3600, fps=10_000, wind=5)


def test_another_thread_runs_meanwhile_and_can_cancel(scene):
    started = threading.Event()
    scene.progress = lambda task, fraction: started.set()
    with ThreadPoolExecutor() as pool:
        work = pool.submit(run_for_hours, scene)
        started.wait()
        scene.cancel()
        assert isinstance(work.exception(), moulage.Cancelled)
    assert (scene.mesh("sheet").positions[:, 1] == 0).all()


def test_ctrl_c_stops_a_step_and_leaves_the_scene_as_it_was(scene):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        run_for_hours(scene)
    assert (scene.mesh("sheet").positions[:, 1] == 0).all()
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, previous)


def test_a_programs_own_handler_decides_whether_to_stop(scene):
    heard = []

    def handler(number, frame):
        heard.append(number)
        if len(heard) == 2:
            raise TimeoutError
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()

    previous = signal.signal(signal.SIGINT, handler)
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(TimeoutError):
        run_for_hours(scene)
    signal.signal(signal.SIGINT, previous)


def test_progress_rises_and_what_it_raises_comes_out(scene):
    heard = []

    def progress(task, fraction):
        heard.append((task, fraction))
        if len(heard) == 3:
            raise ZeroDivisionError

    scene.progress = progress
    with pytest.raises(ZeroDivisionError):
        run_for_hours(scene)
    assert "cloth" in heard[2][0] and 0 <= heard[0][1] <= heard[1][1] < heard[2][1] < 1


def test_progress_cannot_change_the_scene_under_a_step(scene):
    scene.progress = lambda task, fraction: scene.object_delete("sheet")
    with pytest.raises(moulage.Error, match="middle of a step"):
        run_for_hours(scene)


def test_threads_that_share_a_scene_take_turns(scene):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda i: scene.add_sphere(f"ball {i}", subdivisions=3), range(40)))
    assert len(scene.objects) == 41


def test_a_program_can_end_while_a_daemon_thread_works(script):
    script("""
        import threading, moulage
        started = threading.Event()
        def work():
            while True:
                moulage.Scene().add_sphere("ball", subdivisions=2)
                started.set()
        threading.Thread(target=work, daemon=True).start()
        started.wait()
    """)


def test_a_forked_process_works_and_says_why_it_cannot_draw(script):
    assert "spawn" in script("""
        import multiprocessing, moulage
        scene = moulage.Scene()
        scene.add_sphere("ball", subdivisions=6)
        scene.picture(size="8x8")
        def child():
            assert scene.decimate("ball", triangles=100)["triangles"] <= 100
            try:
                scene.picture(size="8x8")
            except moulage.Error as error:
                print(error)
        process = multiprocessing.get_context("fork").Process(target=child)
        process.start()
        process.join()
    """)
