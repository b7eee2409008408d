"""The commands as a designer runs them."""

import json
import os
import pty
import subprocess
import sys
from itertools import combinations

import jsonschema
import pytest
import yaml

import ruleproof
from ruleproof.cli.main import COMMANDS
from ruleproof.formats.common.files import VARIANTS
from ruleproof.model.findings import CODES
from ruleproof.report.check import sarif

WEIGHTS = {"Rope": 2, "Lamp": 1, "Tent": 4, "Map": 1, "Axe": 3}
PACKS = [
    list(pack)
    for size in range(6)
    for pack in combinations(WEIGHTS, size)
    if sum(map(WEIGHTS.get, pack)) <= 7 and ("Rope" in pack or "Tent" not in pack)
]
COMMAND = [sys.executable, "-c", "from ruleproof.cli.main import main; main()"]


@pytest.fixture
def starter(cli, tmp_path):
    assert cli("init").status == 0
    return tmp_path / "rulebook.yaml"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_starter_passes_and_is_never_overwritten(cli, starter):
    result = cli("check", ".", "--strict", "--json")
    assert (result.status, result.json["findings"], result.json["unchecked"]) == (0, [], [])
    assert [claim["value"] for claim in result.json["claims"]] == [True, len(PACKS), max(map(len, PACKS)), "2/3"]
    starter.write_text("mine")
    assert (cli("init").status, starter.read_text()) == (2, "mine")


@pytest.mark.parametrize("variant", [each.name for each in ruleproof.list_variants()])
def test_a_copy_of_a_variant_loads_with_its_errata(cli, variant):
    assert variant in cli("list").out
    assert cli("init", "copy", "--from", variant).status == 0
    assert list(ruleproof.load("copy").claims) == list(ruleproof.load(variant).claims)
    assert ruleproof.load("copy/errata.yaml").known == ()


def test_a_finding_says_what_where_an_example_and_what_to_do(cli, starter):
    edit(starter, "overrides: [2.1]", "")
    ran = cli("check", ".")
    line = starter.read_text().splitlines().index("  2.2:") + 1
    assert ran.status == 1
    assert f"rulebook.yaml:{line}: error: conflict" in ran.out
    assert "Example: not packed[Rope]" not in ran.out
    assert all(each in ran.out for each in ("packed[Map]", "weather = 5", "What to do:", "a party without a tent"))
    assert "\x1b" not in ran.out
    assert ran.out == cli("check", ".").out


def test_sarif_has_findings_and_failed_claims(cli, starter, tmp_path):
    edit(starter, "overrides: [2.1]", "")
    edit(starter, "expect: 4", "expect: 5")
    starter.write_text(starter.read_text() + "known: {k: {code: conflict, reason: On purpose.}}\n")
    assert cli("check", ".", "--sarif", "out.sarif").status == 1
    (run,) = json.loads((tmp_path / "out.sarif").read_text())["runs"]
    results = {each["ruleId"]: each for each in run["results"]}
    assert set(results) == {"claim-fails", "claim-undefined"}
    assert not any("suppressions" in each for each in run["results"])
    assert "On purpose." in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
    rules = run["tool"]["driver"]["rules"]
    assert {rule["id"] for rule in rules} == set(results)
    assert all(rule[key]["text"] for rule in rules for key in ("shortDescription", "fullDescription", "help"))
    where = results["claim-fails"]["locations"][0]["physicalLocation"]
    assert where["artifactLocation"]["uri"] == "rulebook.yaml"
    assert starter.read_text().splitlines()[where["region"]["startLine"] - 1] == "  most-pieces:"


def test_sarif_describes_every_code():
    assert set(CODES) <= set(sarif._RULES)


def test_ask_takes_each_question(cli, starter):
    def value(*question):
        return cli("ask", ".", *question, "--json").json["value"]

    loads = sorted({sum(map(WEIGHTS.get, pack)) for pack in PACKS})
    assert value("--values", "load") == loads
    assert value("--min", "load", "--given", "packed[Tent]", "--given", "packed[Map]") == 7
    assert value("--count", "packed[Axe]", "--over", "packed") == sum("Axe" in pack for pack in PACKS)
    assert (value("--mean", "weather"), value("--odds", "storm")) == ("7/2", "1/3")
    assert [value(f"--{each}", "load > 6") for each in ("always", "never", "possible")] == [False, False, True]
    assert cli("ask", ".", "--always", "load > 6").status == 0
    assert cli("ask", ".", "--max", "load", "--expect", "6").status == 1
    assert cli("ask", ".", "--values", "storm", "--expect", "false, true").status == 0


def test_combos_and_why(cli, starter):
    combos = cli("combos", ".", "packed", "--json").json
    assert (combos["count"], combos["legal"]) == (len(PACKS), PACKS)
    assert combos["impossible"][0] == {"options": ["Tent", "Axe"], "rules": ["1.1", "1.2"]}
    given = cli("combos", ".", "packed", "--given", "packed[Tent]", "--json").json
    assert (given["forced"], given["dead"]) == (["Rope", "Tent"], [{"option": "Axe", "rules": ["1.1", "1.2"]}])
    assert "--limit" in cli("combos", ".", "packed", "--limit", "3").out
    why = cli("why", ".", "storm and journey == Swift", "--json").json
    assert (why["possible"], why["rules"], [each["rules"] for each in why["drops"]]) == (False, ["2.2"], [["2.2"]])
    assert "packed[Tent]" in cli("why", ".", "storm and journey == Slow").out


def test_a_saved_example_replays(cli, starter):
    assert cli("check", ".", "--save", "examples").status == 0
    assert cli("play", ".", "--replay", "examples/most-pieces.record.yaml").status == 0


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["check", "chit"], "Did you mean chits?"),
        (["check", ".", "--claim", "most-peices"], "Did you mean most-pieces?"),
        (["check", ".", "--reading", "x"], "NAME=OPTION"),
        (["check", ".", "--reading", "x=y"], "no reading called x"),
        (["check", ".", "--timeout", "nan"], "seconds"),
        (["check", ".", "--solver", "best"], "cpsat"),
        (["check", ".", "--sarif", "rulebook.yaml"], ".sarif"),
        (["check", ".", "--watch", "--sarif", "rulebook.yaml"], ".sarif"),
        (["report", ".", "-o", "rulebook.yaml"], ".html"),
        (["report", ".", "-o", "nowhere/page.html"], "cannot be written"),
        (["ask", "."], "one question"),
        (["ask", ".", "--max", "lod"], "Did you mean load?"),
        (["ask", ".", "--max", "load", "--over", "packed"], "count"),
        (["combos", ".", "pakced"], "Did you mean packed?"),
        (["combos", ".", "packed", "--given", "storm"], "only choices"),
        (["why", ".", "load >"], "error"),
        (["init", "new", "--from", "chit"], "Did you mean chits?"),
    ],
)
def test_bad_input_is_refused_in_words(cli, starter, arguments, says):
    before = starter.read_text()
    ran = cli(*arguments)
    assert (ran.status, ran.out, starter.read_text()) == (2, "", before)
    assert says in ran.err


def test_a_disagreement_is_loud_and_no_answer(cli, starter, monkeypatch):
    from ruleproof.solver.terms.setups import Setups

    plain = Setups.setup
    monkeypatch.setattr(Setups, "setup", lambda self, _: plain(self, {}))
    monkeypatch.delenv("RULEPROOF_DEBUG")
    ran = cli("ask", ".", "--possible", "load == 7", "--solver", "z3")
    assert (ran.status, ran.out) == (70, "")
    assert "internal error" in ran.err and "Traceback" not in ran.err


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_json(cli, command):
    ran = cli(command, "--help")
    assert ran.status == 0
    assert "--json" in ran.out or command == "schema"


def test_colour_is_for_terminals_and_a_rulebook_cannot_add_its_own(starter):
    edit(starter, "title: Packing for the expedition", 'title: "Packing \\e[5mfor"')
    leader, follower = pty.openpty()
    plain = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm"}
    subprocess.run([*COMMAND, "check", "."], stdout=follower, env=plain, check=True)
    shown = os.read(leader, 10_000).decode()
    os.close(leader), os.close(follower)
    assert "\x1b[32m" in shown and "\x1b[5m" not in shown


def test_watch_checks_again_when_a_data_file_changes(starter, tmp_path):
    table = tmp_path / "weights.csv"
    table.write_text("gear,weight\n" + "".join(f"{gear},{weight}\n" for gear, weight in WEIGHTS.items()))
    edit(starter, "rows: {Rope: 2, Lamp: 1, Tent: 4, Map: 1, Axe: 3}", "file: weights.csv")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*COMMAND, "check", ".", "--watch"], **pipes) as process:

        def until_quiet():
            lines = []
            while (line := process.stdout.readline()) and not line.startswith("Watching"):
                lines.append(line)
            return "".join(lines)

        try:
            assert f"ways-to-pack: {len(PACKS)}" in until_quiet()
            table.rename(tmp_path / "away")
            assert "no file called weights.csv" in until_quiet()
            (tmp_path / "away").write_text("gear,weight\n" + "".join(f"{gear},1\n" for gear in WEIGHTS))
            (tmp_path / "away").rename(table)
            assert f"ways-to-pack: {3 * 2**3}" in until_quiet()
        finally:
            process.kill()


def test_the_shell_completes_commands_and_variants(tmp_path):
    def completed(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" ")), "_RULEPROOF_COMPLETE": "complete_bash"}
        return subprocess.run(
            COMMAND, env=os.environ | words, cwd=tmp_path, capture_output=True, text=True
        ).stdout.split()

    assert completed("ruleproof com") == ["combos"]
    assert completed("ruleproof check chi") == ["chits"]


def test_the_schema_accepts_every_shipped_rulebook_and_no_misspelt_key(cli, starter):
    validator = jsonschema.Draft7Validator(cli("schema").json)
    validator.check_schema(validator.schema)
    for path in (starter, *VARIANTS.glob("*/*.yaml")):
        validator.validate(json.loads(json.dumps(yaml.load(path.read_text(), yaml.CSafeLoader))))
    assert not validator.is_valid({"format": 1, "rules": {"1": {"requir": "true"}}})


@pytest.mark.parametrize(
    "section",
    [
        "tables",
        "readings",
        "choices",
        "state",
        "outcomes",
        "rules",
        "actions",
        "triggers",
        "expansions",
        "claims",
        "known",
    ],
)
def test_the_schema_has_the_keys_that_the_loader_takes(cli, section):
    entry = cli("schema").json["properties"][section]["additionalProperties"]
    name = "x[d6]" if section == "tables" else "x"
    typed = "type: bool, " * (section == "choices")
    with pytest.raises(ruleproof.RulebookError) as error:
        ruleproof.load_text(f"format: 1\n{section}:\n  {name}: {{{typed}qqqqqqqqqqq: 1}}")
    taken = error.value.mistakes[0].mend.removeprefix("Known here: ").rstrip(".").split(", ")
    forms = [set(form.get("properties", ())) - {"add", "drop", "change"} for form in entry.get("anyOf", [entry])]
    assert set(taken) in forms
