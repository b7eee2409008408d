"""Nothing is lost: what an output may replace, and what a closed pipe, a full disk or Ctrl-C comes to."""

import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import ruleproof
from ruleproof.model.limits import Budget
from ruleproof.queries.sweep import run as sweeping
from ruleproof.queries.sweep.grid import SweepGrid
from ruleproof.solver.engines.static.combinations import Combinations

BASE = """format: 1
sets: {Step: [Short, Long]}
tables:
  reach[Step]: {file: reach.csv}
choices: {shoes: bool}
state: {at: 0..9 = 0}
define: {score: at}
actions:
  walk: {pick: {step: Step}, do: "at += reach[step]"}
end: at >= 2
"""
FILES = {
    "base.yaml": BASE,
    "mine.yaml": "format: 1\nextends: base.yaml\nclaims: {far: {max: at}}\n",
    "reach.csv": "Step,Reach\nShort,1\nLong,3\n",
    "here.yaml": "at: 1\n",
    "game.yaml": "record: 1\ntarget: mine.yaml\nsetup: {shoes: true}\n",
    "notes.md": "My notes, with a record in them:\n\nrecord: 1\ntarget: mine.yaml\n",
    "rules.html": "<!doctype html><p>My own page about ruleproof.",
    "cards.json": '{"runs": 3}',
}
# Each ends in the flag that takes the output, and comes with a name that suits that.
WRITERS = [
    ("best mine.yaml --position here.yaml --save", "out.yaml"),
    ("play mine.yaml --position here.yaml --random 2 --save", "out.yaml"),
    ("play --replay game.yaml --save", "out.yaml"),
    ("check mine.yaml --sarif", "out.json"),
    ("report mine.yaml -o", "out.html"),
    ("best mine.yaml --html", "out.html"),
    ("combos mine.yaml shoes --html", "out.html"),
    ("diff base.yaml mine.yaml --html", "out.html"),
    ("sweep mine.yaml --over shoes --timeout 1e-9 --restart -o", "out.csv"),
    ("mend mine.yaml --vary reach --until far<=3 -o", "out.yaml"),
]
COMMAND = [sys.executable, "-c", "from ruleproof.cli.main import main; main()"]


@pytest.fixture(autouse=True)
def game(cli):
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.fixture
def no_work(monkeypatch):
    monkeypatch.setattr(Budget, "spend", lambda *_, **__: pytest.fail("The work has begun."))


def contents():
    return {path.name: path.read_text() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(("command", "name"), WRITERS)
def test_no_file_of_the_designer_is_replaced_and_that_is_said_before_the_work(cli, no_work, command, name):
    suffix = Path(name).suffix
    Path(f"folder{suffix}").mkdir()
    own = [each for each in FILES if each != "game.yaml" or each in command]
    for number, file in enumerate(own):
        Path(f"link{number}{suffix}").symlink_to(file)
    before = contents()
    for output in (*own, *Path().glob("link*"), f"folder{suffix}", f"nowhere/{name}", "n" * 300 + suffix):
        ran = cli(*command.split(), output)
        assert (ran.status, ran.out, str(output) in ran.err) == (2, "", True), output
    assert contents() == before


@pytest.mark.parametrize(("command", "name"), WRITERS[:-1])
def test_an_output_goes_through_a_link_and_replaces_its_own_kind(cli, command, name):
    Path(name).symlink_to("real")
    assert cli(*command.split(), name).status in (0, 1, 3)
    first = Path("real").read_text()
    Path("real").write_text(first + "\n")
    Path("real").chmod(0o600)
    assert cli(*command.split(), name).status in (0, 1, 3)
    assert (Path(name).is_symlink(), Path("real").read_text(), os.stat("real").st_mode & 0o777) == (True, first, 0o600)
    assert contents().keys() == {*FILES, name, "real"}


@pytest.mark.parametrize(
    ("command", "name"), [("check mine.yaml", "far"), ("ask mine.yaml --max at", "max"), ("why mine.yaml shoes", "why")]
)
def test_a_folder_of_examples_is_checked_first(cli, no_work, command, name):
    Path(f"{name}.record.yaml").write_text(BASE)
    for folder in (".", "notes.md", "notes.md/examples"):
        ran = cli(*command.split(), "--save", folder)
        assert (ran.status, ran.out) == (2, "")
    assert contents() == {**FILES, f"{name}.record.yaml": BASE}


def test_two_outputs_cannot_share_a_file(cli, no_work):
    assert cli("best", "mine.yaml", "--save", "out.html", "--html", "./out.html").status == 2


def test_saving_while_stepping_keeps_the_files_and_the_game(cli, monkeypatch):
    typed = [*(f"save {name}" for name in FILES), "save new.yaml", "walk Long", "save new.yaml"]
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(typed)))
    assert cli("play", "--resume", "game.yaml").out.count("error") == len(FILES)
    assert FILES.items() < contents().items()
    assert [move.pick for move in ruleproof.load_record("new.yaml")[1].moves] == [{"step": "Long"}]


def test_a_record_in_a_linked_folder_finds_its_rulebook(cli):
    Path("deep/down").mkdir(parents=True)
    Path("saves").symlink_to("deep/down")
    cli("best", "mine.yaml", "--save", "saves/line.yaml")
    assert cli("play", "--replay", "saves/line.yaml", "--json").json["state"] == {"at": 1 + 3}


def test_an_overlay_and_a_record_on_another_drive(cli, monkeypatch):
    def relpath(*_):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    Path("d").mkdir()
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", relpath)
        statuses = [cli(*WRITERS[n][0].split(), f"d/{name}.yaml").status for n, name in ((-1, "mended"), (0, "line"))]
    assert statuses == [0, 0]
    assert cli("ask", "d/mended.yaml", "--allow", ".", "--max", "at", "--json").json["value"] <= 3
    assert cli("play", "--replay", "d/line.yaml").status == 0


def test_a_second_sweep_to_one_file_is_refused(cli, monkeypatch):
    swept, second = sweeping.swept, []

    def meanwhile(*arguments):
        Path("link.csv").symlink_to("sweep.csv")
        command = [*COMMAND, "sweep", "mine.yaml", "--over", "at=0,1", "--restart", "-o", "link.csv"]
        second.append(subprocess.run(command, capture_output=True, text=True))
        return swept(*arguments)

    monkeypatch.setattr(sweeping, "swept", meanwhile)
    assert cli("sweep", "mine.yaml", "--over", "shoes", "--workers", "1").status == 0
    assert (second[0].returncode, "Another run" in second[0].stderr) == (2, True)
    assert [line[:7] for line in Path("sweep.csv").read_text().splitlines()[1:]] == ["false,4", "true,4,"]


def test_a_sweep_out_of_time_has_not_walked_its_million_points(cli, monkeypatch):
    point, seen = SweepGrid.point, []
    monkeypatch.setattr(SweepGrid, "point", lambda grid, number: seen.append(number) or point(grid, number))
    ran = cli(
        "sweep", "mine.yaml", "--over", "reach[Short]=1..1000", "--over", "reach[Long]=1..1000", "--timeout", "1e-9"
    )
    assert (ran.status, "0 of 1,000,000 rows" in ran.out, seen) == (3, True, [])


def test_an_escape_character_reaches_no_file(cli):
    Path("loud.yaml").write_text('format: 1\nextends: base.yaml\nclaims: {"a\\e[2Jb": {max: at, expect: 1}}\n')
    cli("sweep", "loud.yaml", "--over", "shoes", "--timeout", "1e-9")
    cli("report", "loud.yaml")
    cli("check", "loud.yaml", "--sarif", "out.sarif")
    said = json.loads(Path("out.sarif").read_text())["runs"][0]["results"][0]["message"]["text"]
    for text in (Path("sweep.csv").read_text("utf-8"), Path("report.html").read_text("utf-8"), said):
        assert "a\ufffd[2Jb" in text and "\x1b" not in text


@pytest.mark.parametrize("arguments", ["check mine.yaml --sarif out.sarif --watch", "play mine.yaml --save out.yaml"])
def test_a_closed_pipe_is_no_verdict_and_the_file_is_written(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    ran = subprocess.run([*COMMAND, *arguments.split()], input=b"", stdout=writing, stderr=subprocess.PIPE, timeout=120)
    os.close(writing)
    assert (ran.returncode, b"rror" in ran.stderr, len(list(Path().glob("out.*")))) == (141, False, 1)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full disk")
@pytest.mark.parametrize("arguments", ["best mine.yaml --json --save out.yaml", "list --help"])
def test_a_full_disk_is_no_verdict(arguments):
    with open("/dev/full", "w") as full:
        ran = subprocess.run([*COMMAND, *arguments.split()], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ran.returncode, ran.stderr.count("cannot write"), "internal" in ran.stderr) == (2, 1, False)
    assert os.path.exists("out.yaml") == ("--save" in arguments)


INTERRUPTING = """
import signal, sys, time
signal.signal(signal.SIGINT, signal.default_int_handler)
def plainly():
    signal.raise_signal(signal.SIGINT)
def disguised():
    try:
        plainly()
    except KeyboardInterrupt:
        raise ImportError("initialization failed")
def in_a_finaliser():
    type("Doomed", (), {"__del__": lambda _: plainly()})()
    while True:
        time.sleep(0.01)
class Finder:
    def find_spec(name, *_):
        if name == "%s":
            %s()
sys.meta_path.insert(0, Finder)
from ruleproof.cli.main import main
main()
"""


@pytest.mark.parametrize("when", [("ruleproof.model", "plainly"), ("typer", "disguised"), ("yaml", "in_a_finaliser")])
def test_ctrl_c_during_imports(when):
    command = [sys.executable, "-c", INTERRUPTING % when, "check", "mine.yaml"]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (ran.returncode, ran.stderr.strip()) == (128 + signal.SIGINT, "Stopped.")


@pytest.mark.parametrize("tally", [(), ("--tally", "1 / (n - 1)")])
def test_the_random_game_that_is_saved_is_one_with_an_undefined_outcome(cli, tally):
    rules = "dice: {n: d20}\noutcomes: {won: bool}\nrules: {1: {when: n < 20, set: {won: true}}}\n"
    Path("gap.yaml").write_text("format: 1\n" + rules)
    cli("play", "gap.yaml", "--random", "300", *tally, "--save", "out.yaml")
    assert ruleproof.load_record("out.yaml")[1].setup == {("n", ()): 20}


@pytest.mark.parametrize(
    ("file", "text", "most", "words"),
    [
        ("a.yaml", lambda n: f"format: 1\ndefine: {{a: {'1' * n}}}", 4000, "limit of 4,000 digits"),
        ("a.yaml", lambda n: f"format: 1\nchoices: {{a: 0..{'1' * n}}}", 4000, "limit of 4,000 digits"),
        ("a.csv", lambda n: f"Roll,Result\n1-5,Miss\n6-{n},Hit\n", None, "limit of 1,000,000 rolls"),
    ],
)
def test_the_limits_on_reading_are_as_the_manual_says(file, text, most, words):
    if most:
        Path(file).write_text(text(most))
        ruleproof.load(file)
    Path(file).write_text(text((most or 10**6) + 1))
    with pytest.raises(ruleproof.RulebookError, match=words):
        ruleproof.load(file)


def test_combos_takes_five_thousand_options_in_all():
    rulebook = ruleproof.load_text("format: 1\nchoices:\n  x[1..5000]: bool\n  y: bool")
    assert len(ruleproof.combos(rulebook, "x", timeout=0).options) == 5000
    with pytest.raises(ruleproof.RulebookError, match="5,000 options"):
        ruleproof.combos(rulebook, "x", "y")


def test_combos_looks_at_the_clock_for_each_option_that_joins_a_playtest(monkeypatch):
    spend, widened, looks, each_row = Budget.spend, Combinations._widened, [], []

    def counted(*arguments):
        looks.clear()
        found = yield from widened(*arguments)
        each_row.append(len(looks))
        return found

    monkeypatch.setattr(Budget, "spend", lambda *arguments: looks.append(1) or spend(*arguments))
    monkeypatch.setattr(Combinations, "_widened", counted)
    all_taken = "format: 1\nchoices:\n  x[1..50]: bool\nrules:\n  1:\n    for: {n: 1..50}\n    require: x[n]"
    assert [len(row) for row in ruleproof.combos(ruleproof.load_text(all_taken), "x").playtests] == [50]
    assert each_row[0] >= 49
