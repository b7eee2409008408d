"""CP-SAT, Z3 and Python's own arithmetic over every set-up must agree. RULEPROOF_SEEDS=N tries more rulebooks."""

from fractions import Fraction
from itertools import combinations

import pytest
from expression_generator import SPACES, seeds
from setup_generator import UNDEFINED, Twin

import ruleproof
from ruleproof.model.limits import Budget
from ruleproof.solver.engines.static.search import Static

SEEDS = seeds(25)
SOLVERS = ["cpsat", "z3"]
AMPLE = 600


def expected(twin, situations, claim):
    """The value, or the verdict that stands in for one."""
    kind, subject = next(iter(claim.items()))
    kept = [twin.attempt(claim["given"], names) for names in situations]
    situations = [names for names, keep in zip(situations, kept, strict=True) if keep]
    values = [twin.attempt(subject, names) for names in situations]
    if None in kept or None in values:
        return "undefined"
    example = {"always": not all(values), "never": any(values), "possible": any(values)}.get(kind)
    if example:
        return kind == "possible"
    if twin.faulty():
        return "undefined"
    if kind == "possible":
        return False
    if kind == "count":
        meeting = [names for names, holds in zip(situations, values, strict=True) if holds]
        rows = [twin.attempt(claim["over"][0], names) for names in meeting] if "over" in claim else range(len(meeting))
        return "undefined" if None in rows else len(set(rows))
    if not values:
        return "vacuous"
    if kind in ("odds", "mean"):  # both faces of the die follow each legal choice
        counted = [bool(each) for each in values] if kind == "odds" else values
        return max(Fraction(a + b, 2) for a, b in zip(counted[::2], counted[1::2], strict=True))
    return {"max": max(values), "min": min(values), "values": tuple(sorted(set(values)))}.get(kind, True)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_kind_of_claim(seed):
    twin = Twin(seed)
    claims = {
        kind: {kind: twin.condition(2), "given": twin.when()} for kind in ("always", "never", "possible", "count")
    }
    claims |= {kind: {kind: twin.number(2), "given": twin.when()} for kind in ("max", "min", "values")}
    claims["possible"]["possible"], claims["values"]["values"] = twin.featured("condition"), twin.featured("whole", 6)
    claims["over"] = {"count": twin.condition(1), "given": "True", "over": [twin.number(2)]}
    claims["odds"] = {"odds": twin.condition(2), "given": "x != y"}
    claims["mean"] = {"mean": twin.number(2), "given": "True"}
    rulebook, situations = ruleproof.load_text(twin.text(claims)), twin.situations()
    wanted = {id: expected(twin, situations, claim) for id, claim in claims.items()}
    for solver in SOLVERS:
        result = ruleproof.check(rulebook, claims=claims, solver=solver, timeout=AMPLE)
        assert {c.id: c.verdict if c.value is None else c.value for c in result.claims} == wanted, solver


@pytest.mark.parametrize("seed", SEEDS[::4])
@pytest.mark.parametrize("solver", SOLVERS)
def test_whole_solution_sets(seed, solver):
    twin, budget = Twin(seed), Budget.after(AMPLE)
    rulebook, texts = ruleproof.load_text(twin.text()), ["x", "y", "held[East]", "held[trump]"]
    static = Static(rulebook, solver, budget)
    values = [static.value(rulebook.source.expression(text, "test"), budget) for text in texts]
    rows = list(static.distinct(values, static.terms.true, budget))
    assert sorted(rows) == sorted({tuple(twin.value(text, names) for text in texts) for names in twin.legal()})


@pytest.mark.parametrize("seed", SEEDS)
def test_findings(seed):
    twin = Twin(seed)
    findings = ruleproof.check(ruleproof.load_text(twin.text()), solver=SOLVERS[seed % 2], timeout=AMPLE).findings
    verdicts = [twin.verdicts(names) for names in twin.choices()]

    def can_hold(rules):
        return any(all(each[id] is not False for id in rules) for each in verdicts)

    clashes = [each.rules for each in findings if each.code == "contradiction"]
    assert len(clashes) == (not can_hold(twin.requires))
    for rules in clashes:
        assert not can_hold(rules)
        assert all(map(can_hold, combinations(rules, len(rules) - 1)))
    conflicts, gap, troubled = set(), False, twin.faulty()
    for names in twin.situations():
        try:
            proposals = twin.proposals(names)
        except UNDEFINED:
            troubled = True
        else:
            conflicts |= {(a, b) for a, b in combinations(proposals, 2) if proposals[a] != proposals[b]}
            gap |= not proposals and twin.fallback is None
    found = {each.rules for each in findings if each.code == "conflict"}
    assert found >= conflicts if troubled else found == conflicts
    assert any(each.code == "gap" and "prize" in each.subjects for each in findings) == gap
    assert any(each.code in ("undefined", "out-of-range") for each in findings) == troubled


@pytest.mark.parametrize("seed", SEEDS)
def test_combos(seed):
    twin = Twin(seed)
    result = ruleproof.combos(ruleproof.load_text(twin.text()), "held", "y", solver=SOLVERS[seed % 2], timeout=AMPLE)
    assert result.verdict == ("undefined" if twin.faulty() else "answered")
    if twin.faulty():
        return

    def taken(names):
        return frozenset({f"y = {names['y']}", *(f"held[{card}]" for card in SPACES if names["held"][card])})

    def named(options):
        return frozenset(option.name for option in options)

    def parts(rows, sizes=range(5)):
        return {frozenset(part) for row in rows for size in sizes for part in combinations(row, size)}

    legal = set(map(taken, twin.legal()))
    impossible = parts(map(taken, twin.choices())) - parts(legal)
    assert (result.count, set(map(named, result.legal))) == (len(legal), legal)
    listed = [*result.dead, *result.impossible]
    minimal = [each for each in impossible if not any(other < each for other in impossible)]
    assert sorted(sorted(named(each.options)) for each in listed) == sorted(map(sorted, minimal))
    for each in listed:
        verdicts = [twin.verdicts(names) for names in twin.choices() if named(each.options) <= taken(names)]
        assert not any(all(verdict[id] for id in each.rules) for verdict in verdicts)
        for fewer in combinations(each.rules, len(each.rules) - 1):
            assert any(all(verdict[id] for id in fewer) for verdict in verdicts)
    assert named(result.forced) == (frozenset.intersection(*legal) if legal else set())
    assert set(map(named, result.playtests)) <= legal
    assert parts(map(named, result.playtests), (1, 2)) == parts(legal, (1, 2))


@pytest.mark.parametrize("seed", SEEDS)
def test_why(seed):
    twin = Twin(seed)
    twin.atoms["whole"] = twin.on_choices
    twin.requires |= {f"more{n}": ("True", twin.condition(1)) for n in range(3)}
    condition = f"x {twin.random.choice('<>')} y and {twin.condition(0)} and {twin.condition(0)}"
    result = ruleproof.why(ruleproof.load_text(twin.text()), condition, solver=SOLVERS[seed % 2], timeout=AMPLE)
    verdicts = [twin.verdicts(names) for names in twin.choices() if twin.value(condition, names)]
    broken = {frozenset(id for id, holds in each.items() if not holds) for each in verdicts}
    assert result.claim.value == (True if frozenset() in broken else None if twin.faulty() else False)
    if result.claim.value is False:
        rules = {each.id for each in result.rules}
        assert all(rules & each for each in broken)
        assert all(any(rules & each == {id} for each in broken) for id in rules)
        fewest = {each for each in broken if len(each) == min(map(len, broken))}
        assert {frozenset(each.id for each in drop.rules) for drop in result.drops} == fewest
