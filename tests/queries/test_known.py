"""An entry in `known` accepts what it names and no more. The oracle goes through every case of every fault."""

import json
import random
from itertools import combinations
from typing import NamedTuple

import pytest
from game_generator import seeds
from play_helpers import plain_graph, plain_moves, plain_options
from text_helpers import book, soon

from ruleproof.model.expressions import Cause
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.limits import Unfinished
from ruleproof.model.referee import Referee
from ruleproof.model.undefined import Halted
from ruleproof.model.values import show
from ruleproof.queries.check.run import check
from ruleproof.queries.common.faults import fault_flaw
from ruleproof.solver.engines.explicit.search import Explicit
from ruleproof.solver.engines.symbolic.search import Symbolic

PATIENCE = 600
GAME = """
sets: {Side: [Red, Blue]}
tables:
  pay[0..3]: {rows: {0: 1, 0..1: 2}}
  toll[Side, Side]: {rows: {Red: {Red: 1}}}
state: {n: 0..3 = 0, "gold[Side]": 0..1 = 0, "debt[Side, Side]": 0..0 = 0, spin: 0..2 = 0}
outcomes: {"prize[Side]": {type: 0..3}}
rules:
  a: {for: {s: Side}, when: "%s", set: {"prize[s]": 1}}
  b: {for: {s: Side}, when: "%s", set: {"prize[s]": n}}
  c: {for: {s: Side}, when: "%s", set: {"prize[s]": 2 * n}}
triggers:
  t1: {when: spin == 1, do: spin = 1}
  t2: {when: spin == 2, do: spin = 2}
actions:
  step: {do: n += 1}
  p: {pick: {s: Side}, do: "%s"}
  q: {pick: {s: Side}, roll: {r: Side}, do: "%s"}
end: n == 3
claims: {most: {max: n}}
"""
WHENS = ["true", "n > 0", "n == 2", "n != 1", "s == Red", "s == Blue or n == 0"]
DOS = ["gold[s] += 1", "n += 0 * pay[n + 1]", "n += 0 * pay[2 * n + (s == Red)]", "spin = 1 + (s == Red)"]
DOS += ["n += 0 * prize[s]"] * 3
ROLLED = ["debt[s, r] = s != r", "n += 0 * toll[s, r]", "n += 0 * prize[r]", "gold[r] = n"]


class Case(NamedTuple):
    """One thing that goes wrong; or, with None for what is left open, what an entry is meant to accept."""

    code: str
    rules: frozenset | None
    name: str | None
    key: tuple | None

    def covers(self, case):
        ruled = self.rules is None or self.rules <= case.rules or (case.rules and case.rules <= self.rules)
        return self.code == case.code and ruled and self.name in (None, case.name) and self.key in (None, case.key)

    def loosened(self, dice):
        case = self._replace(rules=dice.choice([None, self.rules or None, frozenset(sorted(self.rules)[:1]) or None]))
        return dice.choice([case] * 5 + [case._replace(key=None), case._replace(name=None, key=None)])

    def entry(self):
        subjects = [self.name, *map(show, self.key or ())] if self.name else []
        narrowed = {"rules": sorted(self.rules or ()), "subjects": subjects}
        return {"code": self.code, "reason": "Meant"} | {name: words for name, words in narrowed.items() if words}


def halts(rulebook):
    """For each step that is a fault: the Fault, its own case, and the gaps, overlaps or conflicts behind it."""
    for situation in map(dict, plain_graph(rulebook)[0]):
        for option in plain_options(rulebook, situation):
            for move, _ in plain_moves(rulebook, situation, option):
                try:
                    Referee(rulebook).play(situation, move)
                except Halted as halted:
                    yield halted.fault, *cases_of(rulebook, situation, halted)


def cases_of(rulebook, situation, halted):
    cause, (name, *_), key = halted.fault.hazard.cause, halted.undefined.subjects, halted.undefined.key
    if cause is Cause.LOOP:
        return Case("endless", frozenset([name]), None, None), []
    own = Case("out-of-range" if cause is Cause.RANGE else "undefined", frozenset([halted.fault.id]), name, key)
    if cause is Cause.OUTCOME:
        proposals = Interpreter(rulebook, situation).proposals(rulebook.outcomes[name], key)
        pairs = [frozenset((a.id, b.id)) for (a, x), (b, y) in combinations(proposals, 2) if x != y]
        return own, [Case("conflict", pair, name, key) for pair in pairs] or [Case("gap", frozenset("abc"), name, key)]
    if cause is Cause.RANGE or key in [(4,), (5,)]:
        return own, []
    return own, [Case("overlap" if key == (0,) else "gap", frozenset(), name, key)]


@pytest.mark.parametrize("seed", seeds(16))
def test_claims_stand_only_if_every_case_of_every_fault_is_accepted(seed):
    dice = random.Random(seed)
    text = GAME % (*dice.choices(WHENS, k=3), dice.choice(DOS), dice.choice(DOS + ROLLED * 2))
    entries = []

    def accepted(own, roots):
        named = [any(entry.covers(case) for entry in entries) for case in (own, *roots)]
        return named[0] or (bool(roots) and all(named[1:]))

    cases = sorted((each[1:] for each in halts(book(text))), key=lambda each: (str(each[0].key), each[0].code))
    for own, roots in cases:  # all are accepted, and then perhaps one entry is lost
        if not accepted(own, roots):
            entries += [case.loosened(dice) for case in dice.choice([[own], roots or [own], roots or [own]])]
    if entries and seed % 3:
        entries.remove(dice.choice(entries))
    rulebook = book(f"{text}known: {json.dumps({f'k{at}': each.entry() for at, each in enumerate(entries)})}")
    verdicts, unaccepted = {}, set()
    for fault, own, roots in halts(rulebook):
        assert verdicts.setdefault(fault, accepted(own, roots)) == accepted(own, roots)
        unaccepted |= set() if verdicts[fault] else {(own.code, *own.rules)}
    assert dict(Explicit(rulebook).faults(soon())).keys() == verdicts.keys()
    found = {}
    try:
        found.update(Symbolic(rulebook).faults(soon()))
    except Unfinished:  # it finds one circle of triggers, and cannot rule out another
        assert any(fault.hazard.cause is Cause.LOOP and verdicts[fault] for fault in found)
    assert {f for f in found.keys() ^ verdicts.keys() if f.hazard.cause is not Cause.LOOP} == set()
    result = check(rulebook, timeout=PATIENCE)
    assert result.claims[0].verdict == ("undefined" if unaccepted else "answered")
    left = [each for each in result.findings if not each.known and each.severity == "error"]
    assert {(each.code, id) for each in left for id in each.rules if id in ("p", "q", "t1", "t2")} == unaccepted


def open_findings(text, **entry):
    result = check(book(f"{text}\nknown: {json.dumps({'k': {**entry, 'reason': 'Meant'}})}"), timeout=PATIENCE)
    return [each.message for each in result.findings if not each.known]


@pytest.mark.parametrize(
    ("text", "code", "other"),
    [
        ("tables: {'t[Side]': {rows: {Green: 1}}}", "gap", "no value for Red or Blue"),
        ("outcomes: {'t[Side]': {type: bool}}", "gap", "gives t[Blue] or t[Green] a"),
        (
            "outcomes: {'t[s in Side]': {type: 0..1, default: 1 + (s != Green)}}",
            "out-of-range",
            "t[Blue] can come to 2",
        ),
        ("choices: {c: Side}\nstate: {'t[s in Side]': {type: 0..1, start: 2 * (s == c)}}", "out-of-range", "t[Blue] 2"),
        (
            "outcomes: {'t[Side]': {type: 0..1}}\nrules: {r: {for: {s: Side}, set: {'t[s]': 2}}}",
            "out-of-range",
            "t[Blue] 2",
        ),
        (
            "choices: {'t[Side]': 0..1}\nrules: {r: {for: {s: Side}, require: '1 // t[s] == 1'}}",
            "undefined",
            "divides by t[s]",
        ),
    ],
)
def test_an_entry_for_one_key_leaves_the_others_open(text, code, other):
    text = "sets: {Side: [Red, Blue, Green]}\n" + text
    assert any(other in message for message in open_findings(text, code=code, subjects=["t", "Red"]))
    assert not open_findings(text, code=code, subjects=["t"])


def test_an_entry_may_list_several_names_or_a_run_of_keys():
    text = """
tables: {"pay[0..4]": {rows: {0: 1, 4: 1}}}
state: {n: 0..4 = 0, "a[bool]": 0..0 = 0, "b[bool]": 0..0 = 0}
end: n == 4
actions:
  step: {do: n += 1}
"""
    assert not open_findings(text + "  go: {do: 'n += 0 * pay[n]'}", code="gap", subjects=["pay", "1..3"])
    text = text.replace("0: 1,", "0..3: 1,") + "  go: {do: ['a[n > 0] = n == 1', 'b[n > 0] = n == 2']}"
    assert not open_findings(text, code="out-of-range", subjects=["a", "b"])


def test_with_no_key_named_one_fault_stands_for_every_cell():
    text = "state: {'t[1..40]': 0..0 = 0}\nactions: {go: {pick: {k: 1..40}, do: 't[k] = 1'}}\n"
    for subjects, count in (("t", 1), ("t, 7", 2)):
        rulebook = book(f"{text}known: {{k: {{code: out-of-range, subjects: [{subjects}], reason: Meant}}}}")
        assert [len(dict(engine(rulebook).faults(soon()))) for engine in (Explicit, Symbolic)] == [count] * 2


PRIZES = """
sets: {Side: [Red, Blue]}
choices: {x: 0..2}
outcomes: {"prize[Side]": {type: 0..1}}
rules:
  red: {when: x != %s, set: {"prize[Red]": 0}}
  blue: {when: x != %s, set: {"prize[Blue]": 0}}
"""
CLASHES = """
sets: {Side: [Red, Blue]}
choices: {side: Side}
outcomes: {"prize[Side]": {type: 0..1}}
rules:
  none: {for: {s: Side}, set: {"prize[s]": 0}}
  one: {set: {"prize[side]": 1}}
"""


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("gap", PRIZES % (0, 2)),
        ("gap", PRIZES % (0, 3) + "scenes: {late: {choices: {x: 3..3}}}\n"),
        ("conflict", CLASHES),
    ],
)
def test_to_accept_a_finding_for_one_key_does_not_hide_it_for_another(code, text):
    result = check(
        book(f"{text}known: {{k: {{code: {code}, subjects: [prize, Red], reason: Meant}}}}"), timeout=PATIENCE
    )
    assert {(each.code, *each.subjects, each.known) for each in result.findings} == {
        (code, "prize", "Red", True),
        (code, "prize", "Blue", False),
    }
    whole = check(book(f"{text}known: {{k: {{code: {code}, subjects: [prize], reason: Meant}}}}"), timeout=PATIENCE)
    assert [each.known for each in whole.findings] == [True]


@pytest.mark.parametrize(("accepted", "other"), [("Red", "Blue"), ("Blue", "Red")])
def test_an_accepted_cell_does_not_hide_one_that_overflows_in_the_same_step(accepted, other):
    rulebook = book(f"""
sets: {{Side: [Red, Blue]}}
state: {{"gold[Side]": 0..1 = 0}}
actions: {{tax: {{do: "for s in Side: gold[s] += 1"}}}}
known:
  one: {{code: out-of-range, subjects: [gold, {accepted}], reason: Meant}}
  elsewhere: {{code: out-of-range, rules: [loot], reason: Meant}}
""")
    for engine in (Explicit, Symbolic):
        ((fault, example),) = engine(rulebook).faults(soon())
        found = fault_flaw(rulebook, fault, example)
        assert (f"gold[{other}]" in found.finding.message, found.accepted_by) == (True, None)
