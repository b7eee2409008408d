"""The study of a small game with secrets: counterfactual regret minimisation from the start of play, by external
sampling, with later rounds weighing more. A node is all that its mover knows."""

from .....executor.compiler.language import i64, set64
from .....executor.native.library import load, pack
from .dice import BITS, chance, reseed
from .sights import glance, learnt, options_key
from .turns import (
    ANYONE,
    DREAM,
    ENDED,
    SIDES,
    SIGHT,
    STATE,
    STEP,
    UTILITIES,
    ended,
    gather,
    make,
    mover,
    over,
    place_of,
    set_up,
    weigh,
)

INDEX: int  # a hash table
INDEX_MASK: int
STUDY: int
STUDY_END: int
LAST_STEP: int
KEYS: int

# A node is its visits, and then for each option:
REGRET = 0
PLAYED = 8
SHARE = 16  # now, of 65536
WORTH = 24
ADVICE = 32

DEEPEST = 150
LONGEST_ROUND = 200000  # nodes
FEWEST_VISITS = 20
NEGLIGIBLE = 64  # one part in so many

fuel: int
starts = 1
study_top = 0
entries = 0
most_entries = 0
visited = 0
round_end = 0
rounds = 0
learner = 0
is_too_large = 0


def arrive(number: int) -> int:
    """What the situation after a step of DREAM is worth to the learner."""
    step = DREAM + STEP * number
    if ended():
        weigh(ENDED, 0)
        return i64(UTILITIES + 8 * learner)
    glance(KEYS, -1)
    for side in range(SIDES):
        known = i64(step - STEP + SIGHT + 8 * side) if number else 0
        set64(step + SIGHT + 8 * side, learnt(known, step, i64(KEYS + 8 * side), side))
    return traverse(number)


def onward(option: int, number: int) -> int:
    return arrive(number + 1) if make(option, DREAM + STEP * (number + 1), 0) else 0


def match_regrets(node: int, count: int) -> None:
    total = 0
    for option in range(count):
        regret = i64(node + 8 + ADVICE * option + REGRET)
        total += regret if regret > 0 else 0
    for option in range(count):
        regret = i64(node + 8 + ADVICE * option + REGRET)
        share = regret * 65536 // total if total < 1 << 44 and regret > 0 else 0
        share = regret // (total >> 16) if total >= 1 << 44 and regret > 0 else share
        set64(node + 8 + ADVICE * option + SHARE, share if total else 65536 // count + 1)


def by_lot(node: int, count: int, field: int, least: int) -> int:
    total = 0
    chosen = 0
    for option in range(count):
        weight = i64(node + 8 + ADVICE * option + field)
        if weight > least:
            total += weight
            chosen = option if chance(total) < weight else chosen
    return chosen


def traverse(number: int) -> int:
    global visited, is_too_large, study_top, entries
    step = DREAM + STEP * number
    count = gather(ANYONE)
    side = mover
    visited += 1
    is_full = entries >= most_entries or study_top + 8 + ADVICE * count > STUDY_END
    is_too_large |= is_full or visited > round_end or number >= DEEPEST or number >= LAST_STEP
    if is_too_large or not count:
        return 0
    if count == 1 or side == SIDES:
        return onward(chance(count), number)
    place = place_of(INDEX, INDEX_MASK, i64(step + SIGHT + 8 * side) ^ options_key(count))
    if not i64(place):
        set64(place, study_top)
        for at in range(1 + ADVICE // 8 * count):
            set64(study_top + 8 * at, 0)
        study_top += 8 + ADVICE * count
        entries += 1
    node = i64(place)
    weight = (rounds >> 10) + 1
    match_regrets(node, count)
    if side != learner or SIDES == 1:
        set64(node, i64(node) + 1)
        for option in range(count):
            advice = node + 8 + ADVICE * option
            set64(advice + PLAYED, i64(advice + PLAYED) + weight * i64(advice + SHARE))
    if side != learner:
        return onward(by_lot(node, count, SHARE, 0), number)
    pack(step + STATE)
    luck = chance(BITS)
    mean = 0
    for option in range(count):
        if option:
            load(step + STATE, 1)
            gather(side)
        reseed(luck)  # the same for every option, which makes them easier to compare
        worth = onward(option, number)
        set64(node + 8 + ADVICE * option + WORTH, worth)
        mean += worth * i64(node + 8 + ADVICE * option + SHARE)
    mean = over(mean, 65536)
    for option in range(count):
        advice = node + 8 + ADVICE * option
        set64(advice + REGRET, i64(advice + REGRET) + weight * (i64(advice + WORTH) - mean))
    return mean


def regret(seed: int, most_rounds: int) -> int:
    global rounds, learner, round_end
    while rounds < most_rounds and not is_too_large and fuel > 0:
        reseed(seed + rounds)
        learner = rounds % SIDES
        round_end = visited + LONGEST_ROUND
        if set_up(chance(starts), DREAM, 0):
            arrive(0)
        rounds += 1
    return rounds >= most_rounds or is_too_large


def advised(known: int, count: int) -> int:
    """An option by the average strategy, or below 0 where that has seldom been tried."""
    node = i64(place_of(INDEX, INDEX_MASK, known ^ options_key(count)))
    return by_average(node, count) if node and i64(node) >= FEWEST_VISITS else -1


def by_average(node: int, count: int) -> int:
    most = 0
    for option in range(count):
        played = i64(node + 8 + ADVICE * option + PLAYED)
        most = played if played > most else most
    return by_lot(node, count, PLAYED, most // NEGLIGIBLE)
