"""Short games that can be stuck or halted, and their best play by brute force."""

from fractions import Fraction
from random import Random

from play_helpers import or_fault, plain_moves, plain_options, plain_result, plain_setups

from ruleproof.model.interpreter import Interpreter
from ruleproof.model.referee import Referee
from ruleproof.model.undefined import Fault

KNOWN = {code: {"code": code, "reason": "Wanted."} for code in ("out-of-range", "undefined", "stuck", "endless")}


def short_game(seed):
    """No situation comes twice, so plain recursion solves it."""
    pick = Random(seed).choice
    book = {"format": 1, "choices": {"c": pick(["0..2", "0..2", "1..1"])}, "known": KNOWN}
    book["dice"] = {"d": pick(["1..1", "1..1", "d2"])}
    start = pick(["c", "2 + 2 * c", "c + d", "2 // c", "4 + c", "3 * d - c", "1"])
    book["state"] = {"x": {"type": "0..3", "start": start}, "turn": "0..2 = 0"}
    book["define"] = {"score": pick(["-x", "x", "x - 2", "-1 - x - c", "x * d - c"])}
    if pick([0, 0, 1]):
        book["rules"] = {"r": {"require": pick(["c != 2", "2 // c > 0"])}}
    if pick([0, 0, 1]):
        book["triggers"] = {"t": {"when": "x == 2", "do": pick(["x += 2", "x = 3", "x = 1 // c"])}}
    if pick([0, 1]):
        by = pick([{}, {"by": "turn"}])
        book["end"] = "turn == 2"
        book["actions"] = {
            name: {"pick": {"n": "0..1"}, "when": pick(["x != 1", "x + n < 3", "turn == 0", "true"]), **by}
            | {"roll": {"r": "d2"}, "do": [pick(["x += n + r", "x -= n * r", "x = r // x", "x = r"]), "turn += 1"]}
            for name in "ab"[: pick([1, 2])]
        }
    return book


def brute_force(rulebook):
    """The highest score, the certain score, the best mean, and the best chance of a score above 0."""
    referee, score = Referee(rulebook), rulebook.source.expression("score", "")
    never, lost = float("-inf"), (float("-inf"), float("-inf"), 0, 0)

    def by_luck(results):
        worths = [(worth(result), chance) for result, chance in results]
        means = (sum(each[part] * chance for each, chance in worths) for part in (2, 3))
        return max(each[0] for each, _ in worths), min(each[1] for each, _ in worths), *means

    def worth(now):
        if isinstance(now, Fault):
            return lost
        if referee.ended(now):
            points = Interpreter(rulebook, now).value(score, {})
            return points, points, points, int(points > 0)
        options = list(plain_options(rulebook, now))
        if not options:
            return lost
        moves = ([(plain_result(rulebook, now, m), p) for m, p in plain_moves(rulebook, now, o)] for o in options)
        highest, *others = zip(*map(by_luck, moves), strict=True)
        return max(highest), *map(min if options[0][2] else max, others)

    starts = {}
    for setup, faults in plain_setups(rulebook):
        if not faults:
            starts.setdefault(setup["c", ()], []).append(or_fault(referee.start, setup))
    worths = [by_luck([(each, Fraction(1, len(rolls))) for each in rolls]) for rolls in starts.values()]
    return tuple(None if best == never else best for best in map(max, zip(*worths, strict=True)))
