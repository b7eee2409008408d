"""The table of `expectimax.py`: for each situation, bounds on four questions, and the move that is best so far.

The questions are the highest score, the certain score, the mean, and the chance of the goal. A score is a number of
parts above the least. The first two hold it above their 31 lowest bits, and are -1 where play may not end; in those
bits the highest has the chance of its line. The other two are in `unit`s, rounded outwards.
"""

from collections.abc import Callable

from .....executor.compiler.language import clear, give_up, i64, set32, set64
from .....executor.native.library import WORDS, load
from ...native.routines.table import copy_words, is_same, lodge, roomy

ended: Callable[[], int]
question: Callable[[int], int]  # writes whether the goal is met, and the score, with its denominator if it has one
measure: Callable[[int], int]  # writes how far off the goal is, and the score in parts, before the end of play too

MOST_ENTRIES: int
KEYS: int  # the packed situation of each entry
ENTRIES: int
TABLE: int
CEILINGS: int  # for each question, what nothing beats
BANNED: int  # endings that do not count
ROW: int

ENTRY = 96  # four low bounds, four high ones, and then:
HIGH = 32
CHOICE = 64
EFFORT = 80
IS_OPEN = 84
GUESS = 88
PLACE = 92  # among the results of the last move that led to it
DEAD = 0  # entries: play that is stuck or halted,
STALL = 1  # a move that changes nothing,
TOP = 2  # and a situation without its manoeuvres
FIRST = 3
SURE = 0x7FFFFFFF
FAR = 1023
ODD = 1  # troubles: a fault, a question with no value, or two sides to move
NO_ROOM = 2

fuel: int
parts = 1
least = 0  # in parts
most = 0
unit = 1
banned = 0
is_guessing = 1
by_nearness = 0  # whether moves are tried by how near they come to the goal
is_aiming = 0  # whether that nearness stands for the score as well
is_strict = 1
entries = 0
slots = 0
depth = 0
trouble = 0
culprit = 0


def key_of(entry: int) -> int:
    return KEYS + 8 * WORDS * entry


def set_worths(to: int, highest: int, certain: int, mean: int, chance: int) -> None:
    set64(to, highest)
    set64(to + 8, certain)
    set64(to + 16, mean)
    set64(to + 24, chance)


def open_up(entry: int) -> None:
    at = ENTRIES + ENTRY * entry
    set_worths(at, -1, -1, 0, 0)
    copy_words(at + HIGH, CEILINGS, 4)
    set_worths(at + CHOICE, -1, -1, 0xFFFFFFFF, 0)


def forget() -> None:
    global entries, slots, depth
    entries = FIRST
    slots = 1024
    depth = 0
    clear(TABLE, 4 * slots)
    for entry in range(2):
        open_up(entry)
        set_worths(ENTRIES + ENTRY * entry + HIGH, -1, -1, -least * unit, 0)
        set32(ENTRIES + ENTRY * entry + EFFORT, SURE)
    set64(ENTRIES + 16, -least * unit)


def complain(entry: int) -> None:
    global trouble, culprit
    if is_strict:
        trouble = ODD
        culprit = entry


def clamped(number: int, highest: int) -> int:
    return 0 if number < 0 else highest if number > highest else number


def assess(entry: int) -> None:
    at = ENTRIES + ENTRY * entry
    open_up(entry)
    load(key_of(entry), 1)
    near = 0
    if is_guessing and measure(ROW) > 0:
        near = FAR - clamped(i64(ROW), FAR)
        guess = clamped(i64(ROW + 8) - least, most - least)
        set32(at + GUESS, near << 20 | (guess << 19) // (most - least + 1) if by_nearness else guess)
    if not ended():
        return
    set32(at + EFFORT, SURE)
    set64(ROW + 16, 1)
    counts = question(ROW) > 0
    if not counts:
        complain(entry)
    for other in range(banned):
        counts &= not is_same(BANNED + 8 * WORDS * other, key_of(entry), WORDS)
    if not counts:
        copy_words(at, ENTRIES, 8)
        return
    bottom = i64(ROW + 16)
    above = i64(ROW + 8) * parts - least * bottom
    if bottom > SURE or i64(ROW + 8) > 1 << 46 or i64(ROW + 8) < -(1 << 46) or above < 0:
        give_up()
    if above > (most - least) * bottom:
        give_up()
    low = near if is_aiming else above // bottom
    high = (above + bottom - 1) // bottom
    set_worths(at, low << 31 | SURE, low << 31, low * unit, i64(ROW) * unit)
    set_worths(at + HIGH, high << 31 | SURE, high << 31, high * unit, i64(ROW) * unit)


def entry_of(situation: int) -> int:
    global entries, slots, fuel, trouble
    if entries + 1 == MOST_ENTRIES:
        trouble = NO_ROOM
        return STALL
    copy_words(key_of(entries), situation, WORDS)
    entry = FIRST + lodge(TABLE, slots, key_of(FIRST), WORDS, entries - FIRST)
    fuel -= 500 if entries >> 17 else 0  # a large table misses the caches
    if entry == entries:
        entries += 1
        slots = roomy(TABLE, slots, key_of(FIRST), WORDS, entries - FIRST)
        assess(entry)
    return entry
