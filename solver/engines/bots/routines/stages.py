"""The study of a game whose only secrets are sealed orders, which has too many lines of play but few situations.

It takes the listing of `values.py`. The situations that look alike to their mover share a node of `regrets.py`, and one
that looks like no other begins a stage. Each sweep is a round of regret matching (CFR+) in every stage at once, with
what follows a stage at the mean of its recent worths. A bot then acts on what it sees now, and recalls nothing.
"""

from .....executor.compiler.language import i64, set64
from .regrets import ADVICE, INDEX, INDEX_MASK, KEYS, PLAYED, REGRET, SHARE, WORTH, by_average, match_regrets
from .sights import glance, options_key
from .turns import SIDES, UTILITIES, mover, over, place_of
from .values import CERTAIN, CURSORS, ENTRIES, ENTRY, NODE_OF, ORDER, depth, entries, ordered, walk, walked, worth_of

WHOLE = 0x10000000  # a reach, which is kept at CURSORS once the walk is over

fuel: int
rounds: int
swept: int
is_too_large: int
is_backward = 0


def spread(number: int) -> None:
    """Hands the chance of coming to an entry, since its stage began, on to those that follow."""
    global is_too_large
    edges = i64(ENTRIES + ENTRY * number)
    node = i64(NODE_OF + 8 * number)
    for side in range(SIDES if node and not rounds else 0):
        worth = ENTRIES + ENTRY * number + 8 + 8 * side
        is_too_large |= i64(node) == 1 and side != i64(edges) and i64(i64(worth)) > 1  # a secret outlasts its stage
        set64(worth, 0)
    if not rounds or (node and i64(node) == 1) or i64(CURSORS + 8 * number) > WHOLE:
        set64(CURSORS + 8 * number, WHOLE)
    if node and i64(node - 8) <= rounds:
        set64(node - 8, rounds + 1)
        for option in range(i64(edges + 8)):
            if i64(node + 8 + ADVICE * option + REGRET) < 0:
                set64(node + 8 + ADVICE * option + REGRET, 0)
        match_regrets(node, i64(edges + 8))
        for option in range(i64(edges + 8)):
            advice = node + 8 + ADVICE * option
            set64(advice + PLAYED, i64(advice + PLAYED) + rounds * rounds * i64(advice + SHARE))
    outcomes = edges + 16
    for option in range(i64(edges + 8)):
        share = i64(node + 8 + ADVICE * option + SHARE) if node else 65536 // i64(edges + 8)
        reach = i64(CURSORS + 8 * number) * share >> 16
        for at in range(i64(outcomes) if reach else 0):
            edge = i64(outcomes + 8 + 8 * at)
            to = CURSORS + 8 * ((edge >> 27) - 1)
            set64(to, i64(to) + (reach * (edge & 2 * CERTAIN - 1) >> 26))
        outcomes += 8 + 8 * i64(outcomes)


def reckon_stage(number: int) -> None:
    entry = ENTRIES + ENTRY * number
    edges = i64(entry)
    node = i64(NODE_OF + 8 * number)
    who = i64(edges)
    reach = (i64(CURSORS + 8 * number) >> 16) + 1
    set64(CURSORS + 8 * number, 0)
    for side in range(SIDES):
        total = 0
        outcomes = edges + 16
        for option in range(i64(edges + 8)):
            share = i64(node + 8 + ADVICE * option + SHARE) if node else 65536 // i64(edges + 8)
            if share or (node and side == who):
                worth = worth_of(outcomes, side)
                total += share * worth
                if node and side == who:
                    set64(node + 8 + ADVICE * option + WORTH, worth)
            outcomes += 8 + 8 * i64(outcomes)
        set64(UTILITIES + 8 * side, over(total, 65536))
    for option in range(i64(edges + 8) if node else 0):
        advice = node + 8 + ADVICE * option
        gain = over((i64(advice + WORTH) - i64(UTILITIES + 8 * who)) * reach, 4096)
        set64(advice + REGRET, i64(advice + REGRET) + gain)
    inertia = rounds // 8 + 1 if node and i64(node) == 1 else 1
    for side in range(SIDES):
        old = i64(entry + 8 + 8 * side)
        set64(entry + 8 + 8 * side, old + over(i64(UTILITIES + 8 * side) - old, inertia))


def sweep_stages(most_rounds: int) -> int:
    global swept, rounds, is_backward
    while fuel > 0 and (depth or walked < entries):
        walk()
    while fuel > 0 and ordered and rounds < most_rounds:
        if is_backward:
            reckon_stage((i64(ORDER + 8 * swept) - ENTRIES) // ENTRY)
        else:
            spread((i64(ORDER + 8 * (ordered - 1 - swept)) - ENTRIES) // ENTRY)
        swept += 1
        if swept == ordered:
            swept = 0
            rounds += is_backward
            is_backward = 1 - is_backward
    return fuel > 0


def advised_by_sight(count: int) -> int:
    glance(KEYS, 1 << mover)
    node = i64(place_of(INDEX, INDEX_MASK, i64(KEYS + 8 * mover) ^ options_key(count) ^ mover))
    return by_average(node, count) if node else -1
