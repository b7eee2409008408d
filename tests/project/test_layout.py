"""The import rules, the public names, and what an installed wheel holds."""

import ast
import os
import re
import shutil
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path

import networkx
import pytest

import ruleproof

ROOT = Path(__file__).resolve().parents[2]
MAY_IMPORT = {
    "model": set(),
    "formats": {"model"},
    "executor": {"model"},
    "solver": {"model", "executor"},
    "queries": {"model", "executor", "solver"},
    "report": {"model", "queries"},
    "cli": {"model", "formats", "executor", "solver", "queries", "report"},
}
INSTALLED = [*MAY_IMPORT, "variants"]


def files(folder):
    return [path for path in sorted((ROOT / folder).rglob("*")) if path.is_file() and path.suffix != ".pyc"]


@cache
def import_nodes(path):
    return [node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Import | ast.ImportFrom)]


def imports(path):
    for node in import_nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = ("ruleproof", *path.relative_to(ROOT).parts)[: -node.level] if node.level else ()
            yield from (".".join(filter(None, (*package, node.module, alias.name))) for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_import_rules(folder):
    for path in (each for each in files(folder) if each.suffix == ".py"):
        names = [name.split(".") for name in imports(path)]
        assert {name[1] for name in names if name[0] == "ruleproof"} <= {folder, *MAY_IMPORT[folder]}, path
        assert folder == "solver" or not {name[0] for name in names} & {"z3", "ortools"}, path


def test_games_are_data():
    names = "|".join(re.escape(each.name) for each in ruleproof.list_variants())
    for path in (path for folder in MAY_IMPORT for path in files(folder)):
        assert not re.search(rf"\b({names}|germany|jutland|weimar)\b", path.read_text(), re.IGNORECASE), path
    assert [path.name for path in files("variants") if path.suffix == ".py"] == ["__init__.py"]


def test_every_public_name_is_there_and_in_the_manual():
    manual = (ROOT / "docs" / "python.md").read_text()
    for name in ruleproof.__all__:
        assert getattr(ruleproof, name).__name__ == name
        assert re.search(rf"`{name}\b", manual), name


@pytest.mark.parametrize("slow", ["ortools", "numpy", "networkx"])
def test_a_small_check_does_not_import(slow, tmp_path):
    script = f"import sys, ruleproof as r; r.init('.'); r.check(r.load('.')); print('{slow}' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "False\n"


def test_the_wheel_has_every_file_and_runs_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in INSTALLED:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    top = [path.name for path in ROOT.glob("*.py")] + ["py.typed"]
    for name in (*top, "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True, cwd=tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    wanted = [*top, *(path.relative_to(ROOT).as_posix() for folder in INSTALLED for path in files(folder))]
    assert packed == {f"ruleproof/{name}" for name in wanted}
    script = "import ruleproof.cli.main as m; print(m.__file__); m.main()"
    command = [sys.executable, "-c", script, "check", "chits", "--claim", "allied-plays"]
    shown = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, text=True)
    assert shown.startswith(str(site)) and "allied-plays: 52" in shown


def module_of(name):
    path = ROOT.joinpath(*name.split(".")[1:])
    return next((each for each in (path.with_suffix(".py"), path.parent.with_suffix(".py")) if each.is_file()), None)


def test_no_import_circle_among_modules_or_among_folders():
    sources = [path for folder in MAY_IMPORT for path in files(folder) if path.suffix == ".py"]
    edges = [(path, module_of(name)) for path in sources for name in imports(path) if name.startswith("ruleproof.")]
    modules = networkx.DiGraph((path, other) for path, other in edges if other)
    # A folder's own files stand for themselves: some lie below its subfolders, and some above.
    leaves = {path.parent for path in sources} - {path.parent.parent for path in sources}
    units = (tuple(each.parent if each.parent in leaves else each for each in edge) for edge in modules.edges)
    for graph in (modules, networkx.DiGraph(edge for edge in units if edge[0] != edge[1])):
        assert [part for part in networkx.strongly_connected_components(graph) if len(part) > 1] == []
