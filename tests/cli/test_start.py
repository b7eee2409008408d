"""What a command loads as it starts, and the shortcuts that it takes on the way. Nothing here is timed."""

import json
import subprocess
import sys
from itertools import product

import pytest

import ruleproof

REGION = """\
format: 1
board: {spaces: Square, grid: square, columns: 7, rows: 7}
choices: {"take[Square]": bool}
rules: {joined: {require: "connected(s for s in Square if take[s])"}}
claims:
  best:
    max: sum(column(s) * row(s) % 5 for s in Square if take[s])
    given: sum(take[s] for s in Square) <= 4
"""
RACE = "format: 1\nstate: {at: 0..9 = 0}\nactions: {go: {roll: {die: d3}, do: at += die}}\nend: at > 4"
NEVER = """networkx ortools jinja2 rich lark wasmtime rapidfuzz charset_normalizer python_calamine zipfile
ruleproof.formats.sheets ruleproof.formats.lists ruleproof.formats.maps ruleproof.formats.bare ruleproof.report.html"""
SCRIPT = """
import atexit, json, sys
atexit.register(lambda: print(json.dumps(list(sys.modules)), file=sys.stderr))
from ruleproof.cli.main import main
main()
"""


@pytest.mark.parametrize(
    ("text", "arguments", "unwanted"),
    [
        ("", "--help", "yaml numpy z3 ruleproof.executor ruleproof.solver ruleproof.queries"),
        (
            REGION,
            "check game.yaml --claim best --json",
            "z3 gmpy2 ruleproof.executor ruleproof.queries.findings ruleproof.solver.engines.explicit",
        ),
        (RACE, "check game.yaml", "numpy ruleproof.solver.engines.native"),
    ],
    ids=["help", "last move", "small game"],
)
def test_a_plain_start_loads_only_what_it_needs(text, arguments, unwanted, tmp_path):
    (tmp_path / "game.yaml").write_text(text)
    ran = subprocess.run(
        [sys.executable, "-c", SCRIPT, *arguments.split()], cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    assert set(json.loads(ran.stderr.splitlines()[-1])) & {*NEVER.split(), *unwanted.split()} == set()


@pytest.mark.parametrize("wanted", ["a", "Hill", "home"])
@pytest.mark.parametrize("hole", [False, True])
def test_a_selection_is_lowered_as_the_plain_loop(wanted, hole):
    areas = {"A": "Hill", "B": "Dale", "C": "Hill"} | ({} if hole else {"D": "Dale"})
    worth = {"A": 1, "B": 2, "C": 4, "D": 8}
    book = ruleproof.load_text(f"""
format: 1
sets: {{Land: [A, B, C, D], Near: [A, B], Area: [Dale, Hill, Moor]}}
tables: {{"area[Land]": {{type: Area, rows: {areas}}}, "worth[Land]": {{rows: {worth}}}}}
choices: {{"take[Land]": bool, home: Area}}
define:
  held(a): sum(worth[s] * (1 + (s in Near)) for s in Land if area[s] == {wanted} and take[s])
""")
    found = ruleproof.ask(book, {"values": "held(Dale) + 20 * held(Moor)"}, solver="z3")
    if hole:
        assert found.verdict == "undefined"
        return

    def held(a, taken, home):
        area = {"a": a, "Hill": "Hill", "home": home}[wanted]
        return sum(worth[s] * (1 + (s in "AB")) for s, on in zip("ABCD", taken, strict=True) if on and areas[s] == area)

    setups = product(product((0, 1), repeat=4), ("Dale", "Hill", "Moor"))
    assert set(found.value) == {held("Dale", *each) + 20 * held("Moor", *each) for each in setups}
