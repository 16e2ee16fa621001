"""bundle.py FOLDER DEPS: makes an installed program independent of the environments in DEPS."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from notices import notices, section

HERE = Path(__file__).resolve().parent

# What is loaded by name while running, and so is in no list of needed libraries.
SOFTWARE_OPENGL = "lib/libEGL_mesa.so.0"
DRIVER_LIST = "share/glvnd/egl_vendor.d/*.json"
QT_PLUGINS = (
    "platforms/libqxcb.so",
    "platforms/libqwayland.so",
    "xcbglintegrations/libqxcb-egl-integration.so",
    "wayland-graphics-integration-client/libqt-plugin-wayland-egl.so",
    "wayland-shell-integration/libxdg-shell.so",
    "wayland-decoration-client/libbradient.so",
    "platforminputcontexts/*.so",
    "platformthemes/libqxdgdesktopportal.so",
)
FALLBACK_FONT = "fonts/DejaVuSans.ttf"


def needed_by(files: Iterable[Path], deps: Path) -> list[Path]:
    """Every library that they load, but for the system's C library."""
    listing = subprocess.check_output(["ldd", *files], text=True, env={"PATH": "/usr/bin:/bin"})
    libraries = []
    for name, place in re.findall(r"(\S+) => (.+?)(?: \(0x|$)", listing, re.MULTILINE):
        if Path(place).resolve().is_relative_to(deps):
            libraries.append(Path(place))
        elif not re.match(r"lib(c|m|dl|rt|pthread|resolv|util)\.so", name):
            sys.exit(f"{name} is not among the dependencies in {deps}: {place}")
    return libraries


def bundle(folder: Path, deps: Path) -> None:
    engine, qt = deps / "build", deps / "studio"
    (folder / "libexec").mkdir()
    studio = (folder / "bin/moulage-studio").rename(folder / "libexec/moulage-studio")
    programs = [folder / "bin/moulage", studio]

    wanted = [(engine, SOFTWARE_OPENGL), (engine, DRIVER_LIST)]
    wanted += [(qt, f"lib/qt6/plugins/{name}") for name in QT_PLUGINS]
    sources = {Path("share/moulage", FALLBACK_FONT): qt / FALLBACK_FONT}
    for environment, pattern in wanted:
        matches = list(environment.glob(pattern)) or sys.exit(f"{environment} lacks {pattern}")
        sources |= {path.relative_to(environment): path for path in matches}
    loaded = [path for path in sources.values() if ".so" in path.suffixes]
    for library in needed_by(programs + loaded, deps):
        # Where both environments have a library, the engine's is the one that a clone runs with.
        engines = engine / "lib" / library.name
        sources[Path("lib", library.name)] = engines if engines.exists() else library

    for name, source in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, folder / name)
    for program in programs:
        subprocess.run(["patchelf", "--set-rpath", "$ORIGIN/../lib", program], check=True)
    shutil.copytree(HERE / "archive", folder, dirs_exist_ok=True)

    icons = section(
        "Lucide icons", [HERE.parent / "apps/studio/node_modules/lucide-static/LICENSE"]
    )
    (folder / "THIRD-PARTY-NOTICES").write_text(f"{notices(sources.values())}\n{icons}")


if __name__ == "__main__":
    bundle(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
