"""Where the player's manoeuvres can lead, breadth first, and what each such layout is worth by `expectimax.py`.

A layout is left out if another differs only in having no less of each resource. Manoeuvres that commute are made in one
order (sleep sets). `lookahead/` says when each is sound.
"""

from collections.abc import Callable

from .....executor.compiler.language import clear, i32, i64, set32, set64, u32
from .....executor.native.library import (
    FAULTY,
    MOVE,
    OUTCOMES,
    WORDS,
    below,
    faults_noted,
    follow,
    list_moves,
    load,
    save,
)
from ...native.routines.table import STIRRING, copy_words, hashed, lodge, roomy
from .entries import (
    DEAD,
    EFFORT,
    ENTRIES,
    ENTRY,
    GUESS,
    HIGH,
    MOST_ENTRIES,
    NO_ROOM,
    ODD,
    SURE,
    depth,
    entries,
    entry_of,
    forget,
    is_strict,
    key_of,
    unit,
)
from .expectimax import KINDS, MOVES, OPTION, OPTIONS, RESULTS, begin, expand, is_enough, is_ours, results_top, step

ended: Callable[[], int]

LAYOUTS: int
OUTLINES: int  # each without its resources
OUTLINE_TABLE: int
LINKS: int  # its parent, the next with its outline, whether it is outdone, the footprint of its move, what that changed
VIAS: int  # that move
KEPT: int  # the bits of a packed situation that are no resource
RESOURCES: int  # the word's offset, the shift and the mask of each, and the mask again if less is better
NUMBERING: int  # for each action: where its footprints' addresses are, or 0; its picks; the least and stride of each
BEST: int  # for each question the best low bound, the highest high one, and the layout with that low one
WEIGHTS: int  # of each question, in a layout's fitness
SEEN: int  # a signature, and the fitness that was found with it

LINK = 24
MOST_SEEN = 0x40000

fuel: int
trouble: int
faults_seen: int
resources = 0
is_reducing = 0
only = 0  # whether just one unit may move,
mover = 0  # and which
most_layouts = 0
layouts = 0
outline_slots = 0
spread = 0  # layouts whose manoeuvres have been followed
followed = 0
can_halt = 0
judged = 0
judging = 0  # an entry
since = 0  # layouts that were judged since the table was emptied
judging_effort = 0
is_proving = 0
salt = 0  # of signatures; 0 for none
signed = 0
noise = 0
luck = 0
fittest = 0
fitness = 0
noisy_fitness = 0


def layout_at(layout: int) -> int:
    return LAYOUTS + 8 * WORDS * layout


def compared(first: int, second: int) -> int:
    """1 if the first has more of some resource, + 2 if it has less of some."""
    found = 0
    for at in range(resources):
        field = RESOURCES + 16 * at
        one = i64(first + u32(field)) >> u32(field + 4) & u32(field + 8) ^ u32(field + 12)
        other = i64(second + u32(field)) >> u32(field + 4) & u32(field + 8) ^ u32(field + 12)
        found |= (one > other) + 2 * (one < other)
    return found


def add(situation: int, parent: int) -> int:
    """Gives whether it is new."""
    global layouts, outline_slots, fuel
    for word in range(WORDS):
        set64(OUTLINES + 8 * (WORDS * layouts + word), i64(situation + 8 * word) & i64(KEPT + 8 * word))
    other = lodge(OUTLINE_TABLE, outline_slots, OUTLINES, WORDS, layouts)
    fuel -= 600 if layouts >> 17 else 0  # a large table misses the caches
    last = layouts
    while other != layouts and other >= 0:
        found = compared(situation, layout_at(other))
        if not found & 1:
            return 0
        if found == 1:
            set32(LINKS + LINK * other + 8, 1)
        last = other
        other = i32(LINKS + LINK * other + 4)
    set32(LINKS + LINK * last + 4, layouts)
    set32(LINKS + LINK * layouts, parent)
    set32(LINKS + LINK * layouts + 4, -1)
    set64(LINKS + LINK * layouts + 8, 0)
    copy_words(layout_at(layouts), situation, WORDS)
    layouts += 1
    outline_slots = roomy(OUTLINE_TABLE, outline_slots, OUTLINES, WORDS, layouts)
    return 1


def footprint_of(move: int) -> int:
    """The address of six words, as in `analysis/footprints.py`; or 0."""
    numbering = NUMBERING + 2 * MOVE * i32(move)
    at = u32(numbering)
    if not at:
        return 0
    for pick in range(u32(numbering + 4)):
        at += (i32(move + 8 + 4 * pick) - i32(numbering + 8 + 8 * pick)) * u32(numbering + 12 + 8 * pick)
    return u32(at)


def values_changed(footprint: int) -> int:
    cell = i64(footprint + 32)
    return i64(footprint + 24) | (1 << (i32(cell) & 63) if cell else 0)


def is_asleep(footprint: int, link: int) -> int:
    """Whether this move commutes with the one that led here, and comes before it."""
    last = u32(link + 12)
    if not last or i64(footprint + 40) >= i64(last + 40):
        return 0
    cells = i64(footprint) & i64(last + 16) | i64(last) & i64(footprint + 16)
    return not (cells | i64(footprint + 8) & i64(link + 16) | i64(last + 8) & values_changed(footprint))


def spread_from(layout: int) -> None:
    global followed, can_halt, trouble, faults_seen
    load(layout_at(layout), 1)
    if ended():
        return
    save()
    for at in range((list_moves(MOVES) - MOVES) // MOVE):
        move = MOVES + MOVE * at
        named = u32(KINDS + 4 * i32(move)) >> 1
        if named and i32(move + 4) != FAULTY and is_ours(move) and (not only or i32(move + 4 + 4 * named) == mover):
            footprint = footprint_of(move) if is_reducing else 0
            if not (footprint and is_asleep(footprint, LINKS + LINK * layout)):
                followed += 1
                follow(move, OUTCOMES)
                if i64(OUTCOMES) < 0:
                    can_halt = 1
                elif layouts == most_layouts:
                    trouble = 0 if only else NO_ROOM
                elif add(OUTCOMES + 16, layout):
                    copy_words(VIAS + MOVE * (layouts - 1), move, MOVE // 8)
                    set32(LINKS + LINK * (layouts - 1) + 12, footprint)
                    set64(LINKS + LINK * (layouts - 1) + 16, values_changed(footprint) if footprint else 0)
    if faults_noted() > faults_seen and is_strict and not trouble:
        faults_seen = faults_noted()
        trouble = ODD


def start_from(situation: int) -> None:
    global layouts, outline_slots, spread, judged, judging, since, can_halt, noisy_fitness, luck
    layouts = 0
    outline_slots = 1024
    spread = 0
    judged = 0
    judging = 0
    since = 0
    can_halt = 0
    noisy_fitness = -1
    luck = below(1 << 62)
    clear(OUTLINE_TABLE, 4 * outline_slots)
    for at in range(12):
        set64(BEST + 8 * at, -2)
    add(situation, -1)
    forget()


def spread_all() -> int:
    global spread
    while spread < layouts and fuel > 0 and not trouble:
        if not u32(LINKS + LINK * spread + 8):
            spread_from(spread)
        spread += 1
    return trouble or spread == layouts


def stirred(number: int) -> int:
    number *= STIRRING
    return (number ^ number >> 31) * STIRRING


def signature(entry: int, first: int, results: int, further: int) -> int:
    """A hash of what can be done from here up to the first rolls, and of what those change.

    Layouts that share it are likely to be worth the same. That guides the local search, and is no part of any answer.
    """
    found = u32(ENTRIES + ENTRY * entry + GUESS) + 1
    if i32(ENTRIES + ENTRY * entry + EFFORT) == SURE:
        return stirred(found + hashed(ENTRIES + ENTRY * entry, 4))
    if further <= 0:
        load(key_of(entry), 1)
        for at in range((list_moves(MOVES) - MOVES) // MOVE):
            if u32(KINDS + 4 * i32(MOVES + MOVE * at)) < 2:
                found += stirred(i32(MOVES + MOVE * at) + 1)
        return stirred(found)
    end = expand(entry, first, results, 0)
    top = results_top
    for at in range((end - first) // OPTION):
        option = first + OPTION * at
        count = (i64(option + 16) - i64(option + 8)) // 16
        onward = 0 if count > 1 else further - 1 if end == first + OPTION else further - 8
        for each in range(count):
            result = i64(option + 8) + 16 * each
            child = i64(result + 8)
            for word in range(WORDS):
                changed = i64(key_of(child) + 8 * word) ^ i64(key_of(entry) + 8 * word)
                set64(OUTCOMES + 8 * word, changed & i64(KEPT + 8 * word) if count > 1 and child != DEAD else 0)
            mark = hashed(OUTCOMES, WORDS) + i64(result)
            found += stirred(mark ^ signature(child, end, top, onward))
    return stirred(found)


def fitness_of(worths: int) -> int:
    found = 0
    for asked in range(4):
        found += (i64(worths + 8 * asked) + 1) // (unit >> 20 if asked > 1 else 2048) * i64(WEIGHTS + 8 * asked)
    return found


def rank(found: int) -> None:
    """Layouts with one signature share their noise, and ties are broken at random."""
    global fittest, fitness, noisy_fitness, judged
    noisy = found + (stirred(signed ^ luck if salt else below(1 << 62)) >> 54) * (noise >> 10)
    noisy += 0 if is_proving else below(64)
    if noisy > noisy_fitness:
        noisy_fitness = noisy
        fitness = found
        fittest = judged
    judged += 1


def conclude() -> None:
    global judging, judged
    worths = ENTRIES + ENTRY * judging
    judging = 0
    for asked in range(4):
        if i64(worths + 8 * asked) > i64(BEST + 8 * asked):
            set64(BEST + 8 * asked, i64(worths + 8 * asked))
            set64(BEST + 64 + 8 * asked, judged)
        if i64(worths + HIGH + 8 * asked) > i64(BEST + HIGH + 8 * asked):
            set64(BEST + HIGH + 8 * asked, i64(worths + HIGH + 8 * asked))
    if salt:
        set64(SEEN + 16 * (signed >> 40 & MOST_SEEN - 1), signed)
        set64(SEEN + 16 * (signed >> 40 & MOST_SEEN - 1) + 8, fitness_of(worths))
    rank(fitness_of(worths))


def take_up() -> None:
    """Small searches share little, and are quicker in a table that is emptied now and then."""
    global judged, judging, since, signed
    if u32(LINKS + LINK * judged + 8):
        judged += 1
        return
    since += 1
    if 2 * entries > MOST_ENTRIES or (since > 500 and entries < 200 * since):
        since = 0
        forget()
    if salt:
        signed = stirred(salt + signature(entry_of(layout_at(judged)), OPTIONS, RESULTS, 16))
        if i64(SEEN + 16 * (signed >> 40 & MOST_SEEN - 1)) == signed:
            rank(i64(SEEN + 16 * (signed >> 40 & MOST_SEEN - 1) + 8))
            return
    judging = begin(layout_at(judged), judging_effort, is_proving)


def judge_all() -> int:
    while fuel > 0 and not trouble:
        if depth:
            step()
        elif judging:
            conclude()
        elif judged == layouts or (is_proving and is_enough(BEST)):
            return 1
        else:
            take_up()
    return trouble
