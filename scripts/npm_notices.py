"""npm_notices.py DEPS: prints the licences of what is compiled into the npm package."""

import sys
from pathlib import Path

from notices import licence_files, packages_in, section

HEADERS = ("fmt", "glm", "libhwy", "nlohmann_json")
RUNTIME = {
    "Emscripten": "LICENSE",
    "musl": "system/lib/libc/musl/COPYRIGHT",
    "LLVM's libc++, libc++abi, libunwind and compiler-rt": "system/lib/libcxx/LICENSE.TXT",
}

deps = Path(sys.argv[1])
emscripten = next(deps.glob("wasm/lib/emscripten-*"))
files = {name: [emscripten / path] for name, path in RUNTIME.items()}
for package in packages_in(deps / "build"):
    if package["name"] in HEADERS:
        files[f"{package['name']} {package['version']}"] = licence_files(package, deps / "build")

print("Moulage's WebAssembly holds code from the software below, each under its own licence.")
for name, paths in sorted(files.items()):
    print(section(name, paths))
