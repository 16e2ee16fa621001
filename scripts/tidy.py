"""tidy.py FILE...: runs clang-tidy on each, unless it passed before with the same headers."""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

PASSED = Path("build/tidy-passed")
COMMANDS = Path("build/tidy-commands/compile_commands.json")
SETTINGS = [Path(name) for name in (__file__, ".clang-tidy", "environments/lint.yml")]


@cache
def includes(file: Path) -> list[Path]:
    """The project's files that this one names."""
    names = re.findall(r'#include "(.+)"', file.read_text())
    places = (
        place
        for name in names
        for place in (file.parent / name, Path(re.sub("^moulage/", "src/", name)))
    )
    return [place for place in places if place.is_file()]


def fingerprint(file: Path) -> str:
    files = [file]
    for each in files:
        files.extend(header for header in includes(each) if header not in files)
    return hashlib.sha256(b"".join(each.read_bytes() for each in files + SETTINGS)).hexdigest()


def write_commands() -> None:
    """The build's, with one for each source that it compiles inside a unity file."""
    commands = []
    for entry in json.loads(Path("build/release/compile_commands.json").read_bytes()):
        sources = [entry["file"]]
        if Path(entry["file"]).parent.name == "Unity":
            sources = re.findall(r'#include "(.+)"', Path(entry["file"]).read_text())
        for source in sources:
            command = entry["command"].replace(entry["file"], source)
            commands.append(entry | {"file": source, "command": command})
    COMMANDS.parent.mkdir(exist_ok=True)
    COMMANDS.write_text(json.dumps(commands))


def passes(file: Path) -> bool:
    stamp = PASSED / fingerprint(file)
    if stamp.exists():
        return True
    sysroot = next(Path(os.environ["MOULAGE_DEPS"]).glob("build/*/sysroot"))
    # One SIMD target is enough, and warnings are the compiler's to give.
    flags = [f"--sysroot={sysroot}", "-DHWY_COMPILE_ONLY_STATIC", "-w", "-fno-caret-diagnostics"]
    # A file outside the native build borrows another's command, which may lack what it needs.
    flags += [f"-I{root.resolve()}" for root in Path("build/release/include").iterdir()]
    flags.append(f"-isystem{Path(os.environ['MOULAGE_DEPS'], 'build/include')}")
    if file.is_relative_to("bindings/python"):
        python = Path(os.environ["MOULAGE_DEPS"], "python")
        for pattern in ("include/python3*", "lib/python3*/site-packages/nanobind/include"):
            flags.append(f"-isystem{next(python.glob(pattern))}")
    command = ["clang-tidy", "-p", str(COMMANDS.parent), "--quiet", str(file)]
    if subprocess.run(command + [f"--extra-arg={flag}" for flag in flags]).returncode != 0:
        return False
    stamp.touch()
    return True


if __name__ == "__main__":
    PASSED.mkdir(parents=True, exist_ok=True)
    write_commands()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(passes, map(Path, sys.argv[1:])))
    sys.exit(0 if all(results) else 1)
