"""Each stated limit, met by a file that is far beyond it, in a process that has little memory."""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from file_helpers import ods, xlsx

from ruleproof.formats.load import load_text
from ruleproof.model.interpreter import Interpreter
from ruleproof.queries.check.run import check

resource = pytest.importorskip("resource")
CAP = 512 * 2**20
X = "choices: {x: 2..9}\n"
PLAY = "state: {x: 0..3 = 2}\n"
# All the files are loaded by one process, since starting one takes longer than most refusals.
LOADER = f"""
import json, resource, sys
from ruleproof.formats.load import load
from ruleproof.model.source import RulebookError
resource.setrlimit(resource.RLIMIT_DATA, ({CAP}, {CAP}))
for path in sys.argv[1:]:
    try:
        load(path)
        said = "It was read."
    except RulebookError as error:
        said = str(error)[:2000]
    except Exception as error:
        said = "It crashed: " + type(error).__name__
    print(json.dumps(said), flush=True)
"""


def numbered(line, count):
    return "".join(line.format(n=n, before=n - 1) for n in range(1, count))


def claim(expression):
    return f"claims: {{c: {{max: '{expression}'}}}}\n"


def repacked(workbook, part, contents):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            with new.open(name, "w") as entry:
                entry.writelines(contents if name == part else [old.read(name)])
    return packed.getvalue()


def sheet(contents):
    return repacked(xlsx(Data=[["a", "b"]]), "xl/worksheets/sheet1.xml", contents)


def copies():
    cells = b'<row><c t="s"><v>0</v></c></row>' * 5000
    workbook = io.BytesIO(sheet([b"<worksheet><sheetData>", cells, b"</sheetData></worksheet>"]))
    text = b"<sst><si><t>" + b"a" * 10**6 + b"</t></si></sst>"
    with zipfile.ZipFile(workbook, "a") as archive:
        if "xl/sharedStrings.xml" not in archive.namelist():
            archive.writestr("xl/sharedStrings.xml", "")
    return repacked(workbook.getvalue(), "xl/sharedStrings.xml", [text])


def variables(first, more):
    return f'<game><variable name="v0">{first}</variable>{more}</game>'


ALIASES = "a0: &a0 [a, b]\n" + numbered("a{n}: &a{n} [*a{before}, *a{before}, *a{before}]\n", 30)
ENTITY = '<?xml version="1.0"?><!DOCTYPE game [<!ENTITY a "aaa"><!ENTITY b "&a;&a;">]><game>&b;</game>'
FAR = b'<worksheet><sheetData><row r="1000000"><c r="XFD1000000"><v>1</v></c></row></sheetData></worksheet>'
DOUBLING = '<variable name="v{n}"><element name="$v{before}$:$v{before}$"/></variable>'
MIXING = "  f{n}(a, b, c, d, e): " + " + ".join(f"f{{before}}(m{k}, a, b, c, d)" for k in range(1, 10)) + "\n"
SQUARING = "actions:\n  a:\n    do: |\n      y = x\n      for i in range(60): y = y * y\n      x = y % 3\n"
BEYOND = {
    "large.yaml": (17 * 2**20, "limit of 16 MiB"),
    "large.csv": (65 * 2**20, "limit of 64 MiB"),
    "long.yaml": ("- a\n" * 1_100_000, "limit of 1,000,000 lines"),
    "nested.yaml": ("sets: " + "[" * 100_000, "limit of 50"),
    "indented.yaml": ("sets:\n" + "- " * 100_000, "limit of 50"),
    "aliases.yaml": (ALIASES, "limit of 1,000,000 items"),
    "aliased-text.yaml": (f"a: &a {'x + ' * 50_000}\nb: [{'*a, ' * 5000}]", "limit of 1,000,000 items"),
    "scenes.yaml": ("scenes:\n" + numbered("  s{n}: {{}}\n", 3000), "limit of 2,000,000 items"),
    "expression.yaml": (X + claim("x + " * 200_000 + "x"), "limit of 500,000 characters"),
    "signs.yaml": (X + claim("-" * 500 + "x"), "limit of 200"),
    "outcomes.yaml": (
        "outcomes:\n  f0: {type: d6, default: 1}\n" + numbered("  f{n}: {{type: d6, default: f{before}}}\n", 1100),
        "limit of 1,000 levels",
    ),
    "keys.yaml": ("choices: {'x[d1000, d1000, d1000]': bool}", "limit of 1,000,000 cases"),
    "pick.yaml": (PLAY + "actions: {a: {pick: {p: d9999, q: d9999}, do: x = 1}}", "limit of 1,000,000 cases"),
    "loop.yaml": (claim("sum(n for n in range(10 ** 12))"), "limit of 1,000,000 cases"),
    "sum.yaml": (claim("sum(range(10 ** 12))"), "limit of 1,000,000 cases"),
    "cells.yaml": ("choices:\n" + numbered("  x{n}[d1000000]: bool\n", 99), "limit of 2,000,000 cells"),
    "rows.yaml": (
        "tables:\n  t[d1000000]:\n    rows:\n" + numbered("      {n}..1000000: 1\n", 99),
        "limit of 2,000,000 cells",
    ),
    "power.yaml": (claim("10 ** 10 ** 10"), "limit: 100,000 bits"),
    "powers.yaml": (X + claim("(" * 20 + "x" + " ** 8)" * 20), "limit of 1,000,000 bits"),
    "squares.yaml": (
        X + "define:\n  f0: x\n" + numbered("  f{n}: f{before} * f{before}\n", 60) + claim("f59"),
        "limit of 1,000,000 bits",
    ),
    "squaring.yaml": (PLAY + SQUARING, "limit of 1,000,000 bits"),
    "procedures.yaml": (
        PLAY + "actions: {a: {do: p59}}\nprocedures:\n  p0: x = 1\n" + numbered("  p{n}: [p{before}, p{before}]\n", 60),
        "limit of 1,000,000 statements",
    ),
    "calls.yaml": (
        f"sets:\n{numbered('  S{n}: [m{n}]' + chr(10), 10)}define:\n  f0(a, b, c, d, e): 1\n{numbered(MIXING, 7)}"
        + claim("f6(m1, m1, m1, m1, m1)"),
        "limit of 5,000",
    ),
    "mistakes.yaml": ("rules:\n" + numbered("  r{n}: {{require: a{n}}}\n", 1000), "limit of 200 mistakes"),
    "cells.csv": ("a,b\n" + "1,2\n" * 600_000, "more than 1,000,000 cells"),
    "cells.md": ("|a|b|\n" * 400_000, "more than 1,000,000 cells"),
    "cells.map": ("[Territories]\n" + "a,1,2,b\n" * 300_000, "more than 1,000,000 cells"),
    "ranges.csv": ("Roll,b\n" + "1-999999,x\n" * 100, "limit of 1,000,000 rolls"),
    "cell.csv": ("a,b\n1," + "x" * 200_000, "longer than 131,072 characters"),
    "packed.xlsx": (lambda: sheet([b" " * 10**6] * 101), "more than 100 MB"),
    "copies.xlsx": (copies, "more than 100 MB"),
    "copies.ods": (lambda: ods([["a" * 100_000]], repeats=500), "more than 100 MB"),
    "far.xlsx": (lambda: sheet([FAR]), "more than 1,000,000 cells"),
    "entity.xlsx": (lambda: sheet([ENTITY.encode()]), "declares the entity"),
    "repeats.ods": (lambda: ods([["a", "b"]], repeats=100_000), "more than 1,000,000 cells"),
    "entity.xml": (ENTITY, "declares the entity"),
    "nested.xml": ("<game>" + "<a>" * 100_000, "more than 200 deep"),
    "elements.xml": ("<game>" + "<a/>" * 1_100_000, "more than 1,000,000 elements"),
    "variables.xml": (variables(f'<element name="{"a" * 999}"/>', numbered(DOUBLING, 60)), "50,000,000 characters"),
    "foreach.xml": (
        variables('<element name="a"/>' * 200, '<attachment foreach="$v0$^$v0$^$v0$"/>'),
        "more than 1,000,000 options",
    ),
    "extends.yaml": ("extends: 1.yaml", "at most 100 files"),
}


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    for number in range(1, 200):
        (folder / f"{number}.yaml").write_text(f"extends: {number + 1}.yaml")
    for name, (contents, _) in BEYOND.items():
        with (folder / name).open("wb") as file:
            if isinstance(contents, int):
                file.truncate(contents)
            else:
                file.write(contents() if callable(contents) else contents.encode())
    run = subprocess.run([sys.executable, "-c", LOADER, *BEYOND], cwd=folder, capture_output=True, timeout=600)
    return dict(zip(BEYOND, map(json.loads, run.stdout.splitlines()), strict=False))


@pytest.mark.parametrize("name", BEYOND)
def test_a_file_beyond_a_limit_is_refused_with_the_limit_named(answers, name):
    assert BEYOND[name][1] in answers[name]


def test_too_much_to_write_out_is_unknown_and_says_why(tmp_path):
    path = tmp_path / "rulebook.yaml"
    path.write_text(X + claim("sum(n for n in range(x * 10 ** 12))"))
    capped = f"import resource; resource.setrlimit(resource.RLIMIT_DATA, ({4 * CAP}, {4 * CAP}))"
    command = [sys.executable, "-c", f"{capped}; from ruleproof.cli.main import main; main()", "check", path]
    run = subprocess.run([*command, "--solver", "z3", "--timeout", "300"], capture_output=True, text=True, timeout=600)
    assert (run.returncode, "limit of 200,000" in run.stdout) == (3, True)


def test_a_vast_domain_is_fine_where_nothing_runs_over_it():
    rulebook = load_text("sets: {N: 1..1000000000000}\nchoices: {x: N}\n" + claim("x"))
    within = rulebook.source.expression("x in N", "")
    assert Interpreter(rulebook, {("x", ()): 10**12}).value(within, {}) is True
    assert check(rulebook, claims=["c"], solver="z3", timeout=300).claims[0].value == 10**12


def test_a_number_that_is_held_down_may_be_squared_again_and_again():
    rulebook = load_text(PLAY + SQUARING.replace("y * y", "y * y % 1000") + claim("x"))
    assert list(rulebook.actions) == ["a"]


def test_the_manual_states_each_limit():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")
    figures = {word for _, message in BEYOND.values() for word in message.split() if word[0].isdigit()}
    assert [figure for figure in figures if figure not in page] == []
