"""vendor.py PACKAGE ENVIRONMENT NOTICES: puts in PACKAGE/lib all the libraries that it needs.

auditwheel would leave out the C++ library, X11 and expat, as ones that every system has. But the
first must be newer than most systems', and a cluster's nodes lack the others. It also cannot see
Mesa, which is loaded by name.
"""

import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from elftools.elf.elffile import ELFFile

MESA = "libEGL_mesa.so.0"
UNWINDER = "libgcc_s.so.1"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def own_name(library: str) -> str:
    """A name that no other copy of the library in the process has."""
    return library.replace(".so", "-moulage.so", 1)


def needs(file: Path, libraries: Path) -> list[str]:
    """The libraries that it must get from us."""
    with file.open("rb") as stream:
        elf = ELFFile(stream)
        names = [tag.needed for tag in elf.get_section_by_name(".dynamic").iter_tags("DT_NEEDED")]
        wanted = elf.get_section_by_name(".gnu.version_r")
        versions = (
            [each.name for _, some in wanted.iter_versions() for each in some] if wanted else []
        )
    # Exceptions must go through the system's unwinder, as the C library's own do. Our copy is only
    # for newer arithmetic, which an older system's lacks.
    if not any(re.match(r"GCC_\d\d", version) for version in versions):
        names = [name for name in names if name != UNWINDER]
    return [name for name in names if (libraries / name).exists()]


def stop_sharing_symbols(file: Path) -> None:
    """Makes "unique" symbols weak.

    Two copies of the C++ library would otherwise share the numbers of their locale facets, and the
    second to load would crash on printing a number. NumPy loads the system's copy.
    """
    unique, weak, entry_size, info_offset = 10, 2, 24, 4
    with file.open("r+b") as stream:
        section = ELFFile(stream).get_section_by_name(".dynsym")
        table = bytearray(section.data())
        for at in range(info_offset, len(table), entry_size):
            if table[at] >> 4 == unique:
                table[at] = weak << 4 | table[at] & 15
        stream.seek(section["sh_offset"])
        stream.write(table)


def relink(file: Path, environment: Path, folder: Path) -> None:
    output_of(next(environment.glob("bin/*-conda-linux-gnu-strip")), "--strip-unneeded", file)
    stop_sharing_symbols(file)
    options = ["--set-rpath", f"$ORIGIN/{folder.relative_to(file.parent, walk_up=True)}"]
    if file.parent == folder:
        options += ["--set-soname", file.name]
    for name in needs(file, environment / "lib"):
        options += ["--replace-needed", name, own_name(name)]
    output_of("patchelf", *options, file)


def bundle(package: Path, environment: Path) -> list[Path]:
    """Returns the files that it copied."""
    libraries, folder = environment / "lib", package / "lib"
    ours = [*package.glob("*.so"), package / "bin/moulage"]
    names = list(dict.fromkeys([MESA] + [name for file in ours for name in needs(file, libraries)]))
    for name in names:
        names.extend(more for more in needs(libraries / name, libraries) if more not in names)

    folder.mkdir()
    copies = [Path(shutil.copy(libraries / name, folder / own_name(name))) for name in names]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda file: relink(file, environment, folder), ours + copies))

    # The renderer looks here, from its EGL loader's folder, after the system's own drivers.
    driver = package / "share/glvnd/egl_vendor.d/90_moulage.json"
    driver.parent.mkdir(parents=True)
    entry = {"file_format_version": "1.0.0", "ICD": {"library_path": own_name(MESA)}}
    driver.write_text(json.dumps(entry) + "\n")
    return [(libraries / name).resolve() for name in names]


def notices(files: list[Path]) -> str:
    nanobind = find_spec("nanobind")
    assert nanobind and nanobind.origin
    script = Path(__file__).parents[3] / "scripts/notices.py"
    return output_of(sys.executable, script, *files, nanobind.origin)


if __name__ == "__main__":
    package, environment, notices_file = map(Path, sys.argv[1:])
    copied = bundle(package, environment)
    notices_file.parent.mkdir(parents=True, exist_ok=True)
    notices_file.write_text(notices(copied))
