import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import oneaway

SOURCE = Path(oneaway.__file__).parent
# A part may import only the parts before it.
ORDER = [
    "errors",
    "files",
    "cache",
    "puzzle",
    "search",
    "lm",
    "lexicon",
    "solvers",
    "api",
    "play",
    "stats",
    "lab",
    "web",
    "cli",
]


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def imports(part):
    for file in [*SOURCE.glob(f"{part}.py"), *(SOURCE / part).rglob("*.py")]:
        yield from imports_of(file)


def test_no_modules_import_each_other_in_a_circle():
    files = {
        ".".join(file.relative_to(SOURCE.parent).with_suffix("").parts): file for file in SOURCE.rglob("*.py")
    }
    graph = {
        module: files.keys() & {part for name in imports_of(file) for part in (name, name.rpartition(".")[0])}
        for module, file in files.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) == len(files)


def test_every_part_has_its_place():
    assert {path.stem for path in SOURCE.iterdir() if path.name[0] != "_"} - {"py"} == set(ORDER)


@pytest.mark.parametrize("part", ORDER)
def test_imports_point_up_the_list(part):
    allowed = {"files", "stats"} if part == "stats" else set(ORDER[: ORDER.index(part) + 1])
    assert {name.split(".")[1] for name in imports(part) if name.startswith("oneaway.")} <= allowed
