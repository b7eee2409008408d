"""One cap on memory: counted, so that runs repeat, and with the real size as a backstop."""

import json
from contextlib import suppress
from fractions import Fraction
from itertools import count
from types import SimpleNamespace

import pytest

import ruleproof
from ruleproof.cli.main import run
from ruleproof.model import limits, memory
from ruleproof.model.limits import STATUS, Budget, Unfinished
from ruleproof.model.memory import MB, as_bytes, default_memory
from ruleproof.solver.engines.explicit.listing import Listing
from ruleproof.solver.portfolio import Portfolio, Search

RUIN = """
format: 1
sets: {Deal: 0..1}
tables:
  prize[Deal]: {type: 0..9, rows: {0: 1, 1: 2}}
choices: {cards: 0..1}
state: {purse: 0..400 = 1}
define: {score: purse}
actions: {bet: {roll: {coin: 0..1}, do: purse += 2 * coin - 1}}
end: purse == 0 or purse == 400
claims:
  rich: {odds: purse == 400}
  small: {max: "prize[cards] + purse"}
"""


@pytest.mark.parametrize(("text", "size"), [("2GB", 2**31), ("500M", 500 * 2**20), ("1.5 gib", 3 * 2**29), (7, 7)])
def test_sizes(text, size):
    assert as_bytes(text) == size


@pytest.mark.parametrize("text", ["500", "0GB", "-1G", "lots", "", "2 PB", 0, -5, float("nan")])
def test_what_is_no_size_is_refused(text):
    with pytest.raises(ruleproof.RulebookError, match="--memory takes a size"):
        ruleproof.check(ruleproof.load_text(RUIN), memory=text)


@pytest.mark.parametrize(
    ("group", "file"), [("0::/a/b", "a/memory.max"), ("4:memory:/a", "memory/a/memory.limit_in_bytes")]
)
def test_the_default_heeds_a_container(tmp_path, group, file):
    for name, text in (
        ("proc/self/cgroup", group),
        (f"sys/fs/cgroup/{file}", 400 * MB),
        ("sys/fs/cgroup/memory.max", "max"),
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert default_memory(tmp_path) == 300 * MB


def test_lists_share_the_cap_and_give_back_what_they_held():
    budget, rulebook = Budget(memory=1000 * MB), ruleproof.load_text(RUIN)
    first, second, third = (Listing(rulebook) for _ in range(3))
    budget.hold(first, 600 * MB)
    budget.hold(second, 150 * MB)
    with pytest.raises(Unfinished, match="--memory is 1,000 MB"):
        budget.hold(second, 210 * MB)
    del first, second
    budget.hold(third, 600 * MB)


def test_at_the_cap_odds_have_the_same_true_bounds_each_time():
    rulebook = ruleproof.load_text(RUIN)
    once, again = (ruleproof.ask(rulebook, {"odds": "purse == 400"}, memory="300K") for _ in range(2))
    assert (once.verdict, once.low, once.high) == ("unknown", again.low, again.high)
    assert once.low <= Fraction(1, 400) <= once.high < Fraction(1, 10)  # the gambler's ruin
    assert "--memory is 300 KB" in once.note
    assert ruleproof.ask(rulebook, {"odds": "purse == 400"}, memory="20M").value == Fraction(1, 400)


def test_the_cap_is_named_even_if_another_method_went_on():
    def listing(budget):
        raise Unfinished(budget.out_of_memory, depth=7)

    def hopeless(budget):
        raise Unfinished("it gave up")

    with pytest.raises(Unfinished, match=r"it gave up, after memory ran short \(--memory is 1 MB\)") as raised:
        Portfolio([Search("", listing, 1), Search("", hopeless, 1)]).finish(Budget(memory="1M"))
    assert raised.value.depth == 7


@pytest.mark.parametrize(
    "command",
    [
        ["check"],
        ["ask", "--max", "purse"],
        ["why", "purse == 400"],
        ["combos", "cards"],
        ["best"],
        ["diff", "other.yaml"],
        ["mend", "--vary", "prize", "--until", "small <= 401"],
    ],
    ids=lambda command: command[0],
)
def test_the_real_size_stops_every_command(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ruin.yaml").write_text(RUIN)
    (tmp_path / "other.yaml").write_text(RUIN.replace("= 1}", "= 2}"))
    sizes = count(0, 2000 * MB)
    monkeypatch.setattr(memory, "resident", lambda *_: next(sizes))
    assert run([command[0], "ruin.yaml", *command[1:], "--memory", "1G", "--json"]) == 3
    said = json.dumps(json.loads(capsys.readouterr().out))
    assert "--memory is 1,024 MB" in said and "ime ran out" not in said


def test_the_backstop_sees_real_memory_and_not_what_the_caller_held():
    if not memory.resident(1):
        pytest.skip("This system does not give the present size of a process.")
    earlier = b"1" * (250 * MB)
    budget = Budget.after(600, memory="200M")
    assert not budget.is_overgrown()
    later = b"2" * (150 * MB)
    with pytest.raises(Unfinished):
        budget.spend()
    assert len(earlier) > len(later) and not budget.seconds_left


def test_a_sweep_shares_it_out():
    swept = ruleproof.sweep(ruleproof.load_text(RUIN), over="cards", claims="rich", workers=2, memory="600K")
    assert ["--memory is 300 KB" in row.answers["rich"].note for row in swept.rows] == [True, True]


def test_a_listing_reports_its_size_and_rate(monkeypatch):
    listing, heard = Listing(ruleproof.load_text(RUIN)), []
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: len(listing.states) / 50))
    budget, listening = Budget(), STATUS.set(heard.append)
    with suppress(Unfinished):
        while len(listing.states) < 100:
            listing.grow(budget)
    STATUS.reset(listening)
    assert heard and all(" situations, 50 a second, " in each and each.endswith("B") for each in heard)


def test_a_long_native_listing_reads_nothing_outside_a_small_memory():
    steps = {name: {"when": f"{name} < 59", "do": f"{name} += 1"} for name in "abc"}
    text = json.dumps({"state": dict.fromkeys("abc", "0..59 = 0"), "actions": steps, "end": "a + b + c == 177"})
    assert ruleproof.ask(ruleproof.load_text(text), {"count": "a * b * c >= 0"}, memory="400MB").value == 60**3
