"""The study of a small game with nothing hidden: every situation is listed, and value iteration finds what each is
worth to each side when every mover does its best for itself (max-n). Of two equal gains, the quicker is preferred.

An entry of ENTRIES is the address of its edges, a worth for each side, and the packed situation. Its edges are the
mover and the number of options, and for each the number of its outcomes, each an entry's number from 1
and its chance; and last comes -1. A sweep goes in depth-first postorder, so that what follows is valued first.
"""

from .....executor.compiler.language import i64, set64
from .....executor.native.library import OUTCOME, OUTCOMES, WORDS, follow, load, pack, save
from ...native.routines.table import copy_words
from .dice import chance, mix, reseed
from .regrets import ADVICE, INDEX, INDEX_MASK, KEYS, STUDY, STUDY_END, most_entries, starts
from .sights import PACKED, fingerprint, glance, options_key, situation_key
from .turns import (
    ANYONE,
    DREAM,
    ENDED,
    OPTIONS,
    SIDES,
    UNDEFINED,
    UTILITIES,
    ended,
    gather,
    is_by_lot,
    mover,
    over,
    place_of,
    set_up,
    weigh,
)

ENTRIES: int
ENTRY: int
ORDER: int  # the addresses of the entries that have edges
CURSORS: int  # for each entry, the edge that the walk has come to
STACK: int
NODE_OF: int  # for each entry, in a game with secrets: see `stages.py`
HAS_SECRETS: int

CERTAIN = 0x4000000
FINER = 256  # than utility
ALIKE = 16
SETTLED = 256  # a drift

fuel: int
entries: int
study_top: int
rounds: int
is_too_large: int
is_moot: int
dealt = 0
listed = 0
walked = 0
depth = 0
ordered = 0
swept = 0
drift = 0  # the most that a worth has moved in this sweep
last_drift = -1


def enter(packed: int) -> int:
    global entries, is_too_large
    place = place_of(INDEX, INDEX_MASK, fingerprint(packed))
    if entries >= most_entries:
        is_too_large = 1
    elif not i64(place):
        entry = ENTRIES + ENTRY * entries
        for at in range(1 + SIDES):
            set64(entry + 8 * at, 0)
        copy_words(entry + 8 + 8 * SIDES, packed, WORDS)
        entries += 1
        set64(place, entries)
    return i64(place)


def add_edge(word: int) -> None:
    global study_top, is_too_large
    if study_top < STUDY_END:
        set64(study_top, word)
        study_top += 8
    else:
        is_too_large = 1


def list_outcomes(option: int) -> None:
    count = (follow(i64(OPTIONS + 16 * option), OUTCOMES) - OUTCOMES) // OUTCOME
    total = 0
    sound = 0
    for at in range(count):
        weight = i64(OUTCOMES + OUTCOME * at)
        total += weight if weight > 0 else -weight
        sound += weight > 0
    add_edge(sound)
    for at in range(count):
        weight = i64(OUTCOMES + OUTCOME * at)
        if weight > 0:
            share = weight * CERTAIN // total if total < 1 << 36 else weight // (total // CERTAIN + 1)
            add_edge(enter(OUTCOMES + OUTCOME * at + 16) * 2 * CERTAIN + share)


def shared_node(count: int) -> int:
    """It follows a word for the last round in which it was matched, and starts with the number of its situations."""
    glance(KEYS, -1)
    for side in range(SIDES):  # until the first round, a worth is the address of a count of such views
        views = place_of(INDEX, INDEX_MASK, mix(i64(KEYS + 8 * side) + SIDES * side + mover))
        set64(views, i64(views) + 1)
        set64(ENTRIES + ENTRY * listed + 8 + 8 * side, views)
    place = place_of(INDEX, INDEX_MASK, i64(KEYS + 8 * mover) ^ options_key(count) ^ mover)
    if not i64(place):
        set64(place, study_top + 8)
        for _ in range(2 + ADVICE // 8 * count):
            add_edge(0)
    set64(i64(place), i64(i64(place)) + 1)
    return i64(place)


def list_edges(entry: int) -> None:
    global is_too_large
    load(entry + 8 + 8 * SIDES, 1)
    if ended():
        weigh(ENDED, 0)
        for side in range(SIDES):
            set64(entry + 8 + 8 * side, FINER * i64(UTILITIES + 8 * side))
        return
    count = gather(ANYONE)
    is_too_large |= is_by_lot
    if count:
        if HAS_SECRETS and count > 1 and mover < SIDES:
            set64(NODE_OF + 8 * listed, shared_node(count))
        save()
        set64(entry, study_top)
        add_edge(mover)
        add_edge(count)
        for option in range(count):
            list_outcomes(option)
        add_edge(-1)


def worth_of(outcomes: int, side: int) -> int:
    total = 0
    for at in range(i64(outcomes)):
        edge = i64(outcomes + 8 + 8 * at)
        total += (edge & 2 * CERTAIN - 1) * i64(ENTRIES + ENTRY * ((edge >> 27) - 1) + 8 + 8 * side)
    return over(total, CERTAIN + 1024)


def best_worth(edges: int) -> int:
    """To the mover."""
    best = UNDEFINED
    outcomes = edges + 16
    for _ in range(i64(edges + 8)):
        worth = worth_of(outcomes, i64(edges))
        best = worth if worth > best else best
        outcomes += 8 + 8 * i64(outcomes)
    return best


def revalue(entry: int) -> None:
    """The mover takes any of its best options by lot, and that is what the others have to expect."""
    global drift
    edges = i64(entry)
    who = i64(edges)
    best = UNDEFINED
    ties = 0
    outcomes = edges + 16
    for _ in range(i64(edges + 8)):
        worth = worth_of(outcomes, who) if who < SIDES else 0
        ties = 0 if worth > best + ALIKE else ties
        best = worth if worth > best else best
        if worth >= best - ALIKE:
            for side in range(SIDES):
                if side != who:
                    set64(UTILITIES + 8 * side, worth_of(outcomes, side) + (i64(UTILITIES + 8 * side) if ties else 0))
            ties += 1
        outcomes += 8 + 8 * i64(outcomes)
    for side in range(SIDES):
        worth = best if side == who else over(i64(UTILITIES + 8 * side), ties)
        moved = worth - i64(entry + 8 + 8 * side)
        drift = moved if moved > drift else -moved if -moved > drift else drift
        set64(entry + 8 + 8 * side, worth)


def list_all(seed: int) -> int:
    """Set-ups are dealt until new ones have long stopped coming."""
    global dealt, listed
    while fuel > 0 and not is_too_large and not listed and dealt < 50 + 20 * entries:
        reseed(seed + dealt)
        dealt += 1
        if set_up(chance(starts), DREAM, 0):
            pack(PACKED)
            enter(PACKED)
    while fuel > 0 and not is_too_large and listed < entries:
        list_edges(ENTRIES + ENTRY * listed)
        listed += 1
    return fuel > 0


def visit(number: int) -> None:
    global depth
    if i64(ENTRIES + ENTRY * number) and not i64(CURSORS + 8 * number):
        set64(CURSORS + 8 * number, i64(ENTRIES + ENTRY * number))
        set64(STACK + 8 * depth, number)
        depth += 1


def walk() -> None:
    global walked, depth, ordered
    if not depth:
        visit(walked)
        walked += 1
        return
    number = i64(STACK + 8 * depth - 8)
    word = i64(i64(CURSORS + 8 * number))
    set64(CURSORS + 8 * number, i64(CURSORS + 8 * number) + 8)
    if word >= 2 * CERTAIN:
        visit((word >> 27) - 1)
    elif word < 0:
        set64(ORDER + 8 * ordered, ENTRIES + ENTRY * number)
        ordered += 1
        depth -= 1


def sweep(most_rounds: int) -> int:
    global swept, drift, last_drift, rounds
    while fuel > 0 and most_rounds and (depth or walked < entries):
        walk()
    while fuel > 0 and ordered and rounds < most_rounds and (last_drift < 0 or last_drift > SETTLED):
        revalue(i64(ORDER + 8 * swept))
        swept += 1
        if swept == ordered:
            rounds += 1
            last_drift = drift
            swept = 0
            drift = 0
    return fuel > 0


def best_option() -> int:
    """Below 0 in a situation that was not listed."""
    global is_moot
    number = i64(place_of(INDEX, INDEX_MASK, situation_key()))
    edges = i64(ENTRIES + ENTRY * (number - 1)) if number else 0
    if edges < STUDY:
        return -1
    best = best_worth(edges)
    ties = 0
    chosen = 0
    outcomes = edges + 16
    for option in range(i64(edges + 8)):
        if worth_of(outcomes, mover) >= best - ALIKE:
            ties += 1
            chosen = chosen if chance(ties) else option
        outcomes += 8 + 8 * i64(outcomes)
    is_moot = ties == i64(edges + 8)
    return chosen
