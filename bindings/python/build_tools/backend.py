"""How pip builds Moulage from a clone or a git URL: by `./package wheel`.

That installs the compiler and the libraries, and runs this file as a program, in the environment
that has scikit-build-core. So every way of installing gives the same wheel, with its libraries.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path


class UnsupportedOperation(Exception):
    """PEP 517's name for it."""


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    if sys.hexversion < 0x030C0000 or sys.platform != "linux":
        sys.exit("Moulage needs Python 3.12 or later, on Linux.")
    # These belong to the Python that runs pip.
    environment = {name: os.environ[name] for name in os.environ if not name.startswith("PYTHON")}
    made = subprocess.run(["./package", "wheel"], env=environment, stdout=subprocess.PIPE)
    if made.returncode != 0:
        sys.exit("./package wheel failed; its messages are above.")
    return Path(shutil.copy(os.fsdecode(made.stdout.strip()), wheel_directory)).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("Moulage has no source distribution; build a wheel")


def compile_wheel(folder: Path) -> Path:
    from scikit_build_core import build

    # The wheel runs wherever the C library is as new as the one that it was linked against.
    packages = Path(os.environ["MOULAGE_DEPS"], "build/conda-meta")
    glibc = next(packages.glob("sysroot_linux-*")).name.split("-")[-2].replace(".", "_")
    tag = f"cp312-abi3-manylinux_{glibc}_{os.uname().machine}"
    name: str = build.build_wheel(str(folder), {"wheel.tags": tag})
    return folder.resolve() / name


if __name__ == "__main__":
    # Only the wheel's path goes to stdout.
    results = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    print(compile_wheel(Path(sys.argv[1])), file=results, flush=True)
