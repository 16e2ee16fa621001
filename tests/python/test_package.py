"""The installed package stands alone, however it was installed."""

import importlib.metadata
import os
import struct
import subprocess
import sys
from pathlib import Path

import moulage

PACKAGE = Path(moulage.__file__).parent


def test_it_is_one_wheel_for_every_later_python_with_its_notices():
    assert PACKAGE.is_relative_to(sys.prefix)
    distribution = importlib.metadata.distribution("moulage")
    assert distribution.version == moulage.__version__
    assert "Tag: cp312-abi3-manylinux_" in distribution.read_text("WHEEL")
    notices = distribution.read_text("licenses/THIRD-PARTY-NOTICES")
    for name in ("embree", "tbb", "nanobind", "eigen", "mesa", "libllvm", "libstdcxx"):
        assert f"\n{name}" in notices


def test_its_libraries_need_only_each_other_and_the_c_library():
    system = ("linux-vdso", "/lib64/ld-", "libc.", "libm.", "libdl.", "librt.", "libpthread.")
    for file in [*PACKAGE.glob("*.so"), PACKAGE / "bin/moulage", *PACKAGE.glob("lib/*mesa*")]:
        for line in subprocess.check_output(["ldd", file], text=True).splitlines():
            assert line.strip().startswith((*system, "libgcc_s.")) or str(PACKAGE) in line


def test_the_still_life_and_its_picture_need_no_driver_of_the_systems(root, script):
    only_ours = {"__EGL_VENDOR_LIBRARY_DIRS": str(PACKAGE / "share/glvnd/egl_vendor.d")}
    loaded = script(
        f"""
        import moulage
        scene = moulage.run({str(root / "examples/still-life.json")!r})
        assert "llvmpipe" in scene.report[-1]["device"], scene.report[-1]
        assert "pear" in [each.name for each in moulage.Scene("still-life.glb").objects]

        scene.add_canvas("proof", image="still-life.png")
        picture = scene.texture("proof").astype(int)
        apple = (picture[..., 0] > 100) & (picture[..., 0] > 2 * picture[..., 1])
        assert 0.002 < apple.mean() < 0.1 and picture[..., :3].std() > 30
        print(open("/proc/self/maps").read())
        """,
        env=os.environ | only_ours,
    )
    assert struct.unpack(">II", Path("still-life.png").read_bytes()[16:24]) == (1600, 900)
    assert "libEGL_mesa-moulage" in loaded
    assert f"{os.environ['MOULAGE_DEPS']}/build/" not in loaded
    assert f"{root}/build/" not in loaded


def test_it_finds_its_own_driver_by_itself(script):
    assert "libEGL_mesa-moulage" in script("""
        import moulage
        scene = moulage.Scene()
        scene.add_cube()
        scene.picture(size="8x8")
        print(open("/proc/self/maps").read())
    """)


def test_it_lives_beside_another_copy_of_the_cpp_library(ball, script):
    ball.export("ball.ply")
    script("""
        import ctypes
        ctypes.CDLL("libstdc++.so.6")
        import moulage
        for _ in range(2):  # Its records are numbers in streams.
            result = moulage.batch("gameready", "ball.ply", "out", settings={"size": 16})
        assert result.skipped
    """)


def test_the_command_is_on_the_path(ball):
    ball.export("ball.glb")
    assert "1280" in subprocess.check_output(["moulage", "info", "ball.glb", "--json"], text=True)
    assert subprocess.run(["moulage", "nonsense"]).returncode == 2
