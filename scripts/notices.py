"""notices.py FILE...: prints the licences of the conda packages that those files came from."""

import json
import re
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

Package = dict[str, Any]

# Headers alone, so they are in every program of ours and in no list of its libraries.
COMPILED_IN = ("glm", "eigen", "nlohmann_json", "cli11", "indicators")

# Its package holds no licence, and the licence asks for a credit.
CREDITS = {"libfreetype6": "This software is based in part on the work of the FreeType Team.\n"}

PREFACE = """\
Moulage comes with the software below, as conda-forge built it. Each is under its own licence. The
recipe that https://github.com/conda-forge/NAME-feedstock holds for each says where its source is
and how it was built. Shared libraries are separate files, which you may replace with your own.
"""


@cache
def packages_in(environment: Path) -> list[Package]:
    return [json.loads(path.read_bytes()) for path in environment.glob("conda-meta/*.json")]


def environment_of(file: Path) -> Path:
    for folder in file.parents:
        if (folder / "conda-meta").is_dir():
            return folder
    sys.exit(f"{file} is in no conda environment, so its licence is unknown")


def owner_of(file: Path) -> Package:
    environment = environment_of(file)
    name = str(file.relative_to(environment))
    for package in packages_in(environment):
        if name in package["files"]:
            return package
    sys.exit(f"no package in {environment} owns {name}, so its licence is unknown")


def licence_files(package: Package, environment: Path) -> list[Path]:
    unpacked = Path(package["extracted_package_dir"])
    if not unpacked.is_dir():
        sys.exit(f"{unpacked} held a licence, and is gone; delete {environment} and try again")
    # GCC's libraries install their licence, and the others keep it with the package.
    installed = [environment / name for name in package["files"] if "share/licenses/" in name]
    return (
        sorted(path for path in unpacked.glob("info/licenses/**/*") if path.is_file()) or installed
    )


def section(title: str, licences: Iterable[Path]) -> str:
    text = "\n".join(path.read_text("utf-8", "replace") for path in licences)
    # GLM's licence is a part of its manual.
    part = re.search(r"### The MIT License\n.*?SOFTWARE\.", text, re.DOTALL)
    return f"{'=' * 100}\n{title}\n\n{part[0] if part and title.startswith('glm ') else text}\n"


def notices(files: Iterable[Path]) -> str:
    used: dict[tuple[str, str], tuple[Package, Path]] = {}
    for file in map(Path.resolve, files):
        environment = environment_of(file)
        inlined = [each for each in packages_in(environment) if each["name"] in COMPILED_IN]
        for package in (owner_of(file), *inlined):
            used[package["name"], package["version"]] = package, environment
    parts = [PREFACE]
    for (name, version), (package, environment) in sorted(used.items()):
        title = f"{name} {version} ({package['license']})"
        parts.append(section(title, licence_files(package, environment)))
        parts += [CREDITS[name]] if name in CREDITS else []
    return "\n".join(parts)


if __name__ == "__main__":
    print(notices(map(Path, sys.argv[1:])))
