"""Predictive CFR+ on a sequence form, in fixed point, the sides taking turns. Late plans count most in the average.

The sequences of both sides are numbered together, and so are the information sets. Nothing here has to be right:
exact best responses say what the average is worth.
"""

from .....executor.compiler.language import i32, i64, set32, set64, u32

FIRSTS: int  # for each information set: its first sequence, the one after its last, and its parent
ROWS: int  # for each sequence, its first entry
ENTRIES: int  # the other side's sequence, and the payoff to this side, of which the greatest is below 2 ** 31
PLANS: int  # in parts of WHOLE, as are the chances of the moves
CHANCES: int
WORTHS: int  # in parts of 2 ** 61, with MIDDLE added so that none is negative
REGRETS: int
AVERAGES: int

LATENESS = 7  # the weight of a plan in the average grows about as this power of its round
WHOLE = 0x40000000
MIDDLE = 0x2000000000000000

fuel: int
rounds = 0


def part(number: int, chance: int) -> int:
    return (number >> 30) * chance + ((number & WHOLE - 1) * chance >> 30)


def weigh(start: int, end: int) -> None:
    """What the entries of each sequence come to, against the other side's latest plan."""
    at = ENTRIES + 8 * u32(ROWS + 4 * start)
    for sequence in range(start, end):
        worth = MIDDLE
        last = ENTRIES + 8 * u32(ROWS + 4 * sequence + 4)
        while at < last:
            worth += u32(PLANS + 4 * u32(at)) * i32(at + 4)
            at += 8
        set64(WORTHS + 8 * sequence, worth)


def mean(first: int, last: int) -> int:
    worth = 0
    for move in range(first, last):
        worth += part(i64(WORTHS + 8 * move), u32(CHANCES + 4 * move))
    return worth


def learn(infoset: int) -> None:
    """Regret matching, with the last gain as a guess at the next. WORTHS is left with the weights."""
    first = u32(FIRSTS + 12 * infoset)
    last = u32(FIRSTS + 12 * infoset + 4)
    parent = WORTHS + 8 * u32(FIRSTS + 12 * infoset + 8)
    worth = mean(first, last)
    set64(parent, i64(parent) - MIDDLE + worth)
    total = 0
    heaviest = first
    for move in range(first, last):
        gain = (i64(WORTHS + 8 * move) >> 16) - (worth >> 16)
        regret = i64(REGRETS + 8 * move)
        regret += gain - regret // (rounds * rounds + 1)
        regret = regret if regret > 0 else 0
        set64(REGRETS + 8 * move, regret)
        weight = regret + gain if regret + gain > 0 else 0
        set64(WORTHS + 8 * move, weight)
        total += weight
        heaviest = move if weight > i64(WORTHS + 8 * heaviest) else heaviest
    if total > 0:
        shift = 0
        while total >> shift >= 4 * WHOLE:
            shift += 4
        inverse = 2 * MIDDLE // (total >> shift)
        left = WHOLE
        for move in range(first, last):
            chance = (i64(WORTHS + 8 * move) >> shift) * inverse >> 32
            set32(CHANCES + 4 * move, chance)
            left -= chance
        set32(CHANCES + 4 * heaviest, u32(CHANCES + 4 * heaviest) + left)


def realise(start: int, end: int) -> None:
    """The plan of these information sets, which also goes into the average."""
    fresh = WHOLE * LATENESS // (rounds + LATENESS)
    for infoset in range(start, end):
        reach = u32(PLANS + 4 * u32(FIRSTS + 12 * infoset + 8))
        for move in range(u32(FIRSTS + 12 * infoset), u32(FIRSTS + 12 * infoset + 4)):
            plan = reach * u32(CHANCES + 4 * move) >> 30
            set32(PLANS + 4 * move, plan)
            set64(AVERAGES + 8 * move, part(i64(AVERAGES + 8 * move), WHOLE - fresh) + plan * fresh)


def improve(start: int, end: int, first_sequence: int, end_sequence: int) -> None:
    weigh(first_sequence, end_sequence)
    for back in range(start, end):
        learn(end - 1 - back + start)
    realise(start, end)


def iterate(until: int, infosets: int, all_infosets: int, sequences: int, all_sequences: int) -> int:
    """The first of each pair counts those of side 0."""
    global rounds
    if not rounds:
        realise(0, all_infosets)
    while rounds < until and fuel > 0:
        rounds += 1
        improve(0, infosets, 0, sequences)
        improve(infosets, all_infosets, sequences, all_sequences)
    return rounds >= until
