"""generate.py CORE: writes, beside that module, the registry's methods and their stubs."""

import json
import keyword
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.machinery import ExtensionFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from typing import Any

# A field as core/registry.cpp describes it. An operation is a record of its fields.
Field = dict[str, Any]

NOTE = "# Written from the registry of operations, by build_tools/generate.py.\n"
IMPORTS = """\
from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal{}

from numpy.typing import NDArray
"""
PLAIN_TYPES = {
    "boolean": "bool",
    "integer": "int",
    "number": "float",
    "text": "str",
    "size": "str | Sequence[int]",
    "input": "str | PathLike[str]",
    "output": "str | PathLike[str]",
}


@dataclass
class Method:
    name: str
    operation: Field
    summary: str
    returns: str
    call: str  # With {} for the fields


def python_name(name: str) -> str:
    return name.replace(".", "_") + ("_" if keyword.iskeyword(name) else "")


def takes_image(field: Field) -> bool:
    return field["kind"] == "input" and ".png" in field["choices"]


def holds_numbers(field: Field) -> bool:
    if field["kind"] in ("list", "either"):
        return any(map(holds_numbers, field["parts"]))
    return field["kind"] in ("integer", "number")


class Types:
    """Annotations for fields, and a TypedDict for each form of record."""

    def __init__(self) -> None:
        self.records: dict[str, str] = {}  # Each one's name, by its members

    def of(self, field: Field, place: list[str]) -> str:
        kind, parts = field["kind"], field["parts"]
        if kind == "choice":
            return f"Literal{field['choices']}"
        if kind == "list":
            items = f"Sequence[{self.of(parts[0], [*place[:-1], place[-1].removesuffix('s')])}]"
            return f"{items} | NDArray[Any]" if holds_numbers(field) else items
        if kind == "either":
            return " | ".join(dict.fromkeys(self.of(part, place) for part in parts))
        return self.record(parts, place) if kind == "record" else PLAIN_TYPES[kind]

    def record(self, parts: list[Field], place: list[str]) -> str:
        members = ""
        for part in parts:
            annotation = self.of(part, [*place, part["name"]])
            annotation = f"Required[{annotation}]" if part["required"] else annotation
            members += f"    {part['name']!r}: {annotation},\n"
        if members not in self.records:
            # The field's own name, with as many of those around it as make it the only one.
            tails = (place[-count:] for count in range(1, len(place) + 1))
            names = ["".join(tail_words(tail)) for tail in tails]
            names.append(f"{names[-1]}{len(self.records)}")
            self.records[members] = next(n for n in names if n not in self.records.values())
        return self.records[members]

    def module(self) -> str:
        text = '"""The types of the dicts that operations take, for annotations."""\n\n'
        text += NOTE + IMPORTS.format(", Required, TypedDict")
        for members, name in self.records.items():
            text += f"\n{name} = TypedDict({name!r}, {{\n{members}}}, total=False)\n"
        return text


def tail_words(names: list[str]) -> list[str]:
    return [word.title() for name in names for word in python_name(name).split("_")]


def default_of(field: Field, operation: Field) -> object:
    if not field["fallback"] or field["name"] in operation["alternatives"]:
        return None
    value = json.loads(field["fallback"])
    return None if isinstance(value, dict) else tuple(value) if isinstance(value, list) else value


def parameters(operation: Field, types: Types | None) -> Iterator[str]:
    """The first field may be given by position, and so may those that are required after it."""
    first, *rest = operation["parts"]
    leading = [first] + [field for field in rest if field["required"] and first["required"]]
    yield "self"
    for index, field in enumerate(leading + [field for field in rest if field not in leading]):
        if index == len(leading):
            yield "*"
        text, default = python_name(field["name"]), default_of(field, operation)
        if types:
            text += f": {types.of(field, [operation['name'], field['name']])}"
            text += " | NDArray[Any]" if takes_image(field) else ""
            text += " | None" if default is None and not field["required"] else ""
        yield text if field["required"] else f"{text} = {default!r}"


def in_python_words(help: str) -> str:
    for old, new in [
        ("true or false", "True or False"),
        ("Default true", "Default True"),
        ("Default false", "Default False"),
        ("an object with", "a dict with"),
    ]:
        help = help.replace(old, new)
    return help


def field_help(field: Field, path: str) -> Iterator[str]:
    """A paragraph for each field of a record, and for those of records inside it."""
    for part in field["parts"]:
        inner = path + "[]" if field["kind"] == "list" else path
        if field["kind"] == "record":
            inner = f"{path}[{part['name']!r}]" if path else python_name(part["name"])
            note = " An array of pixels will do too." if takes_image(part) and not path else ""
            yield textwrap.fill(
                f"{inner}: {in_python_words(part['full_help'])}{note}",
                width=92,
                initial_indent=" " * 4,
                subsequent_indent=" " * 8,
            )
        yield from field_help(part, inner)


def method_text(method: Method, types: Types | None) -> str:
    operation, summary = method.operation, method.summary
    if operation["alternatives"]:
        summary += f" Give one of {', '.join(operation['alternatives'])}."
    lines = [textwrap.fill(summary, 92), "", "Args:", *field_help(operation, "")]
    body = '"""' + "\n".join(lines).replace("\\", "\\\\") + '\n"""\n'
    if not types:
        fields = ", ".join(f"{f['name']!r}: {python_name(f['name'])}" for f in operation["parts"])
        images = tuple(field["name"] for field in operation["parts"] if takes_image(field))
        body += f"return self.{method.call.format(f'{{{fields}}}, {images}')}\n"
    signature = "".join(f"    {each},\n" for each in parameters(operation, types))
    returns = f" -> {method.returns}" if types else ""
    return f"\ndef {method.name}(\n{signature}){returns}:\n{textwrap.indent(body, '    ')}"


def classes(operations: list[Field], others: dict[str, Field]) -> dict[str, list[Method]]:
    scene = [
        Method(
            python_name(each["name"]),
            each,
            each["help"],
            "dict[str, Any]",
            f"_apply({each['name']!r}, {{}})",
        )
        for each in operations
    ]
    picture = "Draws the scene as render does, and returns the pixels."
    cloth = "Starts a cloth as cloth_simulate does, and returns it, to be stepped frame by frame."
    change = "Changes the first cloth, or its surroundings, from the next frame."
    scene.append(Method("picture", others["picture"], picture, "Image", "_picture({})"))
    scene.append(Method("cloth", others["cloth"], cloth, "Cloth", "_cloth({})"))
    return {
        "SceneMethods": scene,
        "ClothMethods": [Method("change", others["change"], change, "None", "_change({})")],
    }


def module_text(methods: dict[str, list[Method]], types: Types | None) -> str:
    text = ""
    for name, members in methods.items():
        body = "".join(method_text(method, types) for method in members)
        text += f"\n\nclass {name}:{textwrap.indent(body, '    ')}"
    if not types:
        return NOTE + text
    ours = "\nfrom ._cloth import Cloth\nfrom ._image import Image\n"
    ours += f"from .records import {', '.join(sorted(types.records.values()))}\n"
    return NOTE + IMPORTS.format("") + ours + text


def main(core_path: Path) -> None:
    loader = ExtensionFileLoader("_core", str(core_path))
    spec = spec_from_loader("_core", loader)
    assert spec
    core = module_from_spec(spec)
    loader.exec_module(core)
    methods, types = classes(*core.registry()), Types()
    core_path.with_name("_operations.py").write_text(module_text(methods, None), "utf-8")
    core_path.with_name("_operations.pyi").write_text(module_text(methods, types), "utf-8")
    core_path.with_name("records.py").write_text(types.module(), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
