import subprocess
import sys
import textwrap
from pathlib import Path

import moulage
import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def ball():
    scene = moulage.Scene()
    scene.add_sphere("ball", subdivisions=3)
    return scene


@pytest.fixture
def script():
    """Runs code in a Python of its own, which must succeed, and returns what it printed."""

    def run(code, **options):
        Path("script.py").write_text(textwrap.dedent(code))
        done = subprocess.run(
            [sys.executable, "script.py"], capture_output=True, text=True, timeout=300, **options
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
