"""`sweep`: its rows against plain Python, in local processes and on Dask, and after every kind of interruption."""

import csv
import os
import signal
import subprocess
import sys
import time
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import pytest

from ruleproof.formats.load import load_text
from ruleproof.queries.sweep import run as sweeping
from ruleproof.queries.sweep.run import sweep
from ruleproof.queries.sweep.work import answer_parcel
from ruleproof.queries.workers import pools as sweep_workers
from ruleproof.report.sweep import as_text

GAME = """
sets:
  Card: [Spy, Fleet, Levy, Truce]
  Omen: ["=1+1", "@home", Ångest]
tables:
  cost[Card]: {file: cost.csv}
readings:
  limit: {options: [inclusive, exclusive]}
choices:
  played[Card]: bool
  omen: Omen
dice: {wind: d6}
define:
  budget: 5
  spent: sum(cost[c] for c in Card if played[c])
rules:
  1: {require: spent <= budget if limit == inclusive else spent < budget}
claims:
  hands: {count: true, over: [played]}
  dearest: {max: spent, expect: 5}
  calm: {odds: wind <= spent}
  omens: {values: omen}
"""
COSTS = {"Spy": 1, "Fleet": 3, "Levy": 4, "Truce": 2}
SWEEP = ("sweep", "game.yaml", "--over", "limit", "--over", "cost[Spy]=1..3", "--workers", "1")


def by_hand(limit="inclusive", spy=1, cards=4, budget=5):
    costs = list({**COSTS, "Spy": spy}.values())[:cards]
    totals = [sum(hand) for size in range(cards + 1) for hand in combinations(costs, size)]
    legal = [each for each in totals if each < budget + (limit == "inclusive")]
    return {"hands": str(len(legal)), "dearest": str(max(legal)), "calm": str(Fraction(min(6, max(legal)), 6))}


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game.yaml").write_text(GAME, encoding="utf-8")
    (tmp_path / "cost.csv").write_text("Card,Cost\n" + "".join(f"{card},{cost}\n" for card, cost in COSTS.items()))
    return load_text(GAME, folder=tmp_path)


@pytest.fixture
def asked(monkeypatch):
    """Answers in this process, which spares starting others, and lists the points that were handed in."""
    numbers = []

    class Inline:
        def __init__(self, *_):
            self.room, self.ready = 1, []

        def submit(self, number, parcel):
            numbers.append(number)
            self.ready.append((number, answer_parcel(parcel)))

        def finished(self, _):
            while self.ready:
                yield self.ready.pop()

        def close(self):
            pass

    monkeypatch.setattr(sweeping, "LocalPool", Inline)
    return numbers


def rows(name="sweep.csv"):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def answers(row):
    return {id: row[id] for id in ("hands", "dearest", "calm")}


def assert_whole(name="sweep.csv", spies=3):
    points = list(product(("inclusive", "exclusive"), range(1, spies + 1)))
    assert [(row["limit"], int(row["cost[Spy]"])) for row in rows(name)] == points
    assert [answers(row) for row in rows(name)] == [by_hand(*point) for point in points]


def test_sizes_of_a_set_and_values_of_a_define(cli, game, asked):
    assert cli("sweep", "game.yaml", "--over", "Card=2..4", "--over", "budget=3,6").status == 0
    assert [answers(row) for row in rows()] == [by_hand(cards=n, budget=b) for n in (2, 3, 4) for b in (3, 6)]
    assert [row["dearest verdict"] for row in rows()] == ["fails"] * 3 + ["holds"] + ["fails"] * 2
    assert rows()[0]["calm decimal"] == "0.5"


def test_choices_dice_and_positions(cli, game, asked, tmp_path):
    (tmp_path / "spy.yaml").write_text("played: [Spy]")
    (tmp_path / "both.csv").write_text("played,Spy,Fleet\n")
    cli("sweep", "game.yaml", "--position", "spy.yaml", "--position", "both.csv", "--over", "wind=1,4,5")
    assert [(row["position"], row["dearest"], row["calm"]) for row in rows()] == [
        (name, str(spent), str(int(wind <= spent)))
        for name, spent in (("spy.yaml", 1), ("both.csv", 4))
        for wind in (1, 4, 5)
    ]


def test_where_state_starts(asked):
    book = load_text("state: {n: 0..9 = 0}\nactions: {up: {when: n < 8, do: n += 2}}\nclaims: {steps: {count: true}}")
    assert [row.answers["steps"].value for row in sweep(book, over="n=0,5,9").rows] == [5, 3, 1]


def test_text_that_looks_like_a_formula_stays_text(cli, game, asked):
    cli("sweep", "game.yaml", "--over", "omen", "--claim", "omens")
    assert [(row["omen"], row["omens"]) for row in rows()] == [(each, each) for each in ("'=1+1", "'@home", "Ångest")]
    assert cli("sweep", "game.yaml", "--over", "omen", "--claim", "omens", "--json").json["resumed"] == 3
    assert [as_text(each) for each in ("-3", "-1/2", "+A1", "\t=A1", "'")] == ["-3", "'-1/2", "'+A1", "'=A1", "''"]


def test_a_torn_file_is_finished_with_no_row_lost_or_doubled(cli, game, asked):
    cli(*SWEEP)
    whole = Path("sweep.csv").read_bytes()
    header, *lines = whole.splitlines(keepends=True)
    for cut in (1, lines[0].index("Å".encode()) + 1, -1):
        asked.clear()
        Path("sweep.csv").write_bytes(header + lines[4] + lines[2] + lines[0][:cut])
        assert cli(*SWEEP, "--json").json["resumed"] == 2
        assert (Path("sweep.csv").read_bytes(), len(asked)) == (whole, 4)


def test_a_wider_grid_keeps_its_rows_and_a_narrower_one_is_refused(cli, game, asked):
    cli(*SWEEP)
    assert cli(*SWEEP[:5], "cost[Spy]=1..4", "--json").json["resumed"] == 6
    for other, words in ((SWEEP, "not on the grid"), ((*SWEEP, "--claim", "hands"), "other axes or claims")):
        ran = cli(*other)
        assert (ran.status, words in ran.err) == (2, True)
    assert_whole(spies=4)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("game.yaml", "budget: 5", "budget: 6"), ("cost.csv", "4", "5"), ("sweep.csv", "holds", "fails")],
)
def test_rows_of_another_rulebook_are_never_reused(cli, game, asked, file, old, new):
    cli(*SWEEP)
    Path(file).write_bytes(Path(file).read_bytes().replace(old.encode(), new.encode()))
    before, ran = Path("sweep.csv").read_bytes(), cli(*SWEEP)
    assert (ran.status, "--restart" in ran.err, Path("sweep.csv").read_bytes()) == (2, True, before)
    assert cli(*SWEEP, "--restart", "--json").json["resumed"] == 0


def test_a_file_of_the_user_is_never_replaced(cli, game, asked):
    before = Path("cost.csv").read_bytes()
    assert cli(*SWEEP, "--output", "cost.csv", "--restart").status == 2
    assert Path("cost.csv").read_bytes() == before


def test_out_of_time_is_unknown_and_is_tried_again(cli, game, asked):
    assert cli(*SWEEP, "--timeout", "1e-9").status == 3
    assert rows() == []
    assert cli(*SWEEP, "--point-timeout", "1e-9").status == 3
    assert {(row["hands"], row["hands verdict"]) for row in rows()} == {("", "unknown")}
    assert cli(*SWEEP).status == 0
    assert_whole()


def test_a_point_that_cannot_be_read_says_why(cli, game, asked):
    Path("game.yaml").write_text(GAME + '  truce: {possible: "played[Truce]"}', encoding="utf-8")
    assert cli("sweep", "game.yaml", "--over", "Card=3..4", "--claim", "truce").status == 2
    assert [row["truce verdict"] for row in rows()] == ["unusable", "holds"]
    assert "Truce" in rows()[0]["note"]


@pytest.mark.parametrize(
    ("over", "words"),
    [
        ("limt", "Did you mean limit"),
        ("limit=both", "both is not in"),
        ("cost[Spy]", "Say which values"),
        ("Card=5", "from 1 to 4"),
        ("budget=nonsense", "nonsense"),
        ("wind=7", "7 is not in"),
    ],
)
def test_an_axis_that_cannot_be_is_refused(cli, game, over, words):
    ran = cli("sweep", "game.yaml", "--over", over)
    assert (ran.status, words in ran.err, os.path.exists("sweep.csv")) == (2, True, False)


@pytest.fixture
def started(monkeypatch):
    processes, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: processes.append(start(*a, **k)) or processes[-1])
    return processes


def test_a_killed_local_worker_loses_no_row(game, started):
    def kill_once(label):
        if label.startswith("1 of"):
            for child in started:
                child.kill()

    result = sweep(game, over="budget=3..6", claims="hands", workers=2, progress=kill_once, point_timeout=600)
    assert [str(row.answers["hands"].value) for row in result.rows] == [by_hand(budget=n)["hands"] for n in range(3, 7)]
    assert len(started) > 2 and None not in [child.poll() for child in started]


def test_a_point_that_kills_every_worker_is_given_up(game, started, monkeypatch):
    submit = sweep_workers.LocalPool.submit

    def fatal(pool, *arguments):
        submit(pool, *arguments)
        for child in started:
            child.kill()

    monkeypatch.setattr(sweep_workers.LocalPool, "submit", fatal)
    (row,) = sweep(game, over="budget=3", claims="hands", workers=1).rows
    assert (row.answers["hands"].verdict, row.answers["hands"].value) == ("unknown", None)


def wait_for(condition):
    for _ in range(60_000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("it never happened")


def test_a_sweep_that_is_killed_goes_on(cli, game, asked):
    arguments = [*SWEEP[:5], "cost[Spy]=1..12", *SWEEP[6:]]
    command = [sys.executable, "-c", "from ruleproof.cli.main import main; main()", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        wait_for(lambda: process.poll() is not None or (os.path.exists("sweep.csv") and len(rows()) > 1))
        process.send_signal(signal.SIGKILL)
        assert b"0 of 24 rows" in process.stderr.read()  # which ends only once its worker has gone too
    resumed = cli(*arguments, "--json").json["resumed"]
    assert resumed >= 2 and resumed + len(asked) == 24
    assert_whole(spies=12)


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler and two workers on loopback. The workers' folder holds none of the game's files."""
    distributed = pytest.importorskip("distributed")
    folder = tmp_path_factory.mktemp("workers")
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with distributed.LocalCluster(n_workers=0, **options) as scheduler, distributed.Client(scheduler) as client:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address, "--no-nanny"]
        command += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard", "--nthreads", "1"]
        workers = [subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=600)
            yield scheduler.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_dask_gives_the_same_rows_as_local_processes_though_a_worker_is_killed(cli, game, cluster, monkeypatch):
    address, workers = cluster
    submit = sweep_workers.Cluster.submit

    def killing(pool, number, parcel):
        submit(pool, number, parcel)
        if number == 4:
            workers[0].kill()

    monkeypatch.setattr(sweep_workers.Cluster, "submit", killing)
    assert cli(*SWEEP[:6], "--scheduler", address, "--output", "dask.csv").status == 0
    assert workers[0].wait() == -signal.SIGKILL
    assert cli(*SWEEP).status == 0
    assert Path("dask.csv").read_bytes() == Path("sweep.csv").read_bytes()
    assert_whole("dask.csv")


def test_a_statement_that_is_expected_to_be_false_is_never_taken_for_true(cli, tmp_path, asked):
    claims = "claims: {small: {always: x <= top, expect: false}, some: {possible: x == 1}}"
    (tmp_path / "doubt.yaml").write_text(f"choices: {{x: 1..3}}\ndefine: {{top: 2}}\n{claims}")
    cli("sweep", "doubt.yaml", "--over", "top=2,3")
    assert [(row["small"], row["small verdict"], row["note"]) for row in rows()] == [
        ("false", "holds", "small: Disproved as expected."),
        ("true", "fails", "small: True against expectation."),
    ]
