"""The manual's examples run, and the stubs accept them and refuse mistakes."""

import os
import re
import subprocess
from pathlib import Path

import moulage


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def test_the_python_page(root, script):
    script("\n".join(blocks(root / "docs/python.md", "python")))
    assert Path("rock.glb").exists()


def test_the_batch_page(root, script, ball):
    page = root / "docs/batch.md"
    ball.export("sculpts/props/ball.ply")
    Path("preview.json").write_text(blocks(page, "json")[0])
    for commands in blocks(page, "sh"):
        subprocess.run(["bash", "-ec", commands], check=True)
    for code in blocks(page, "python"):
        script(code)
    assert Path("assets/props/ball.glb").exists() and Path("previews/props/ball.png").exists()


def test_mypy_checks_callers_and_the_package_against_the_stubs(root):
    Path("moulage").symlink_to(Path(moulage.__file__).parent)
    Path("manual.py").write_text("\n".join(blocks(root / "docs/python.md", "python")))
    mistakes = [
        "scene.add_sphere('a', raduis=1)",
        "scene.sculpt_stroke('a', brush='clai')",
        "scene.export()",
        "scene.render('a.png', camera={'target': [0, 0, 0]})",
        "scene.cloth('a').change(gusts='some')",
        "scene.picture().pgn()",
    ]
    Path("wrong.py").write_text("\n".join(["import moulage; scene = moulage.Scene()", *mistakes]))
    mypy = [f"{os.environ['MOULAGE_DEPS']}/lint/bin/mypy", "--strict", "--python-version=3.12"]
    report = subprocess.run([*mypy, "manual.py", "wrong.py"], capture_output=True, text=True)
    faults = set(re.findall(r"^(\S+:\d+): error", report.stdout, re.MULTILINE))
    assert faults == {f"wrong.py:{2 + i}" for i in range(len(mistakes))}, report
