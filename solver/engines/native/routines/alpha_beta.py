"""Alpha-beta search with a null window, a transposition table and the history heuristic, for games without dice.

Worths are in parts. An entry of TRANSPOSITIONS is a packed situation, its least and its greatest worth in four bytes
each, and the work that they took. The search gives up on a fault, a lock-up and a line that goes round.
"""

from collections.abc import Callable

from .....executor.compiler.language import give_up, i32, i64, set32, set64
from .....executor.native.library import MOVE, OUTCOMES, WORDS, follow, list_moves, load, save
from .table import copy_words, hashed, is_same

ended: Callable[[], int]
question: Callable[[int], int]  # writes the payoff, with its denominator if it has one

MOVES: int
PARTS: int
ENTRY: int  # bytes; a child is as long, with its place in HISTORY after the situation
MOST_ENTRIES: int
TRANSPOSITIONS: int
CHILDREN: int
CHILDREN_END: int
FRAMES: int  # a situation's address, its children's start and end, the next child, its side, its best, the visits
HISTORY: int
ROW: int
CHANGE: int

FRAME = 64
DEEPEST = 2000
BEYOND = 0x3FFFFFFF

fuel: int
player = 0
least = 0
most = 0
entries = 4096
stored = 0
visits = 0
bar = 0  # the question is whether the worth is at least this
depth = 0
worth = 0  # of the situation that was left last: a lower bound if it is at least `bar`, and else an upper one


def entry_of(situation: int) -> int:
    """Its own entry; or 0."""
    first = TRANSPOSITIONS + 2 * ENTRY * (hashed(situation, WORDS) & entries // 2 - 1)
    for at in range(2):
        if i64(first + ENTRY * at + 8 * WORDS + 8) and is_same(first + ENTRY * at, situation, WORDS):
            return first + ENTRY * at
    return 0


def store(situation: int, work: int) -> None:
    """Of a pair of entries, the first holds what took more work."""
    global entries, stored
    entry = entry_of(situation)
    if not entry:
        entry = TRANSPOSITIONS + 2 * ENTRY * (hashed(situation, WORDS) & entries // 2 - 1)
        if work >= i64(entry + 8 * WORDS + 8):
            copy_words(entry + ENTRY, entry, ENTRY // 8)
        else:
            entry += ENTRY
        copy_words(entry, situation, WORDS)
        set32(entry + 8 * WORDS, least)
        set32(entry + 8 * WORDS + 4, most)
        stored += 1
    set32(entry + 8 * WORDS + 4 * (worth < bar), worth)
    set64(entry + 8 * WORDS + 8, work)
    if 2 * stored > entries and entries < MOST_ENTRIES:
        copy_words(TRANSPOSITIONS + ENTRY * entries, TRANSPOSITIONS, ENTRY // 8 * entries)
        for at in range(2 * entries):
            if (hashed(TRANSPOSITIONS + ENTRY * at, WORDS) & entries - 1) != at // 2:
                set64(TRANSPOSITIONS + ENTRY * at + 8 * WORDS + 8, 0)
        entries *= 2


def is_known(situation: int) -> int:
    """Sets `worth` if the table answers for it."""
    global worth, fuel
    fuel -= 100
    entry = entry_of(situation)
    low = i32(entry + 8 * WORDS) if entry else least
    high = i32(entry + 8 * WORDS + 4) if entry else most
    worth = low if low >= bar else high
    return low >= bar or high < bar


def is_over(situation: int) -> int:
    """Sets `worth` if play has ended."""
    global worth
    load(situation, 1)
    if not ended():
        return 0
    set64(ROW + 8, 1)
    if question(ROW) <= 0 or PARTS % i64(ROW + 8):
        give_up()
    worth = i64(ROW) * (PARTS // i64(ROW + 8))
    if i64(ROW) > BEYOND or i64(ROW) < -BEYOND or worth < least or worth > most:
        give_up()
    return 1


def takes(frame: int) -> int:
    """Counts in a child's `worth`, and gives whether that settles the frame."""
    side = i64(frame + 32)
    if side * worth > side * i64(frame + 40):
        set64(frame + 40, worth)
    return (worth >= bar) == (side > 0)


def enter(situation: int, start: int) -> None:
    """Makes all its children first, since one may be over or known."""
    global depth, visits
    frame = FRAMES + FRAME * depth
    depth += 1
    visits += 1
    load(situation, 1)
    save()
    moves = (list_moves(MOVES) - MOVES) // MOVE
    if not moves or depth == DEEPEST or start + ENTRY * moves > CHILDREN_END:
        give_up()
    side = 1 if not i32(MOVES + 4) or i32(MOVES + 4) == player else -1
    for at in range(moves):
        follow(MOVES + MOVE * at, OUTCOMES)
        if i64(OUTCOMES) < 0:
            give_up()
        copy_words(start + ENTRY * at, OUTCOMES + 16, WORDS)
    set64(frame, situation)
    set64(frame + 8, start)
    set64(frame + 24, start)
    set64(frame + 32, side)
    set64(frame + 40, -side * BEYOND)
    set64(frame + 48, visits)
    end = start
    for at in range(moves):
        child = start + ENTRY * at
        if is_over(child) or is_known(child):
            if takes(frame):
                end = start
                break
        else:
            for word in range(WORDS):
                set64(CHANGE + 8 * word, i64(child + 8 * word) ^ i64(situation + 8 * word))
            copy_words(end, child, WORDS)
            set64(end + 8 * WORDS, HISTORY + 8 * (hashed(CHANGE, WORDS) & 0x7FFF) + 4 * (side > 0))
            end += ENTRY
    set64(frame + 16, end)


def best_first(first: int, end: int) -> None:
    """Swaps in the child whose change of the situation has settled most others."""
    best = first
    for at in range(1, (end - first) // ENTRY):
        if i32(i64(first + ENTRY * at + 8 * WORDS)) > i32(i64(best + 8 * WORDS)):
            best = first + ENTRY * at
    for at in range(WORDS + 1):
        word = i64(first + 8 * at)
        set64(first + 8 * at, i64(best + 8 * at))
        set64(best + 8 * at, word)


def reward(frame: int) -> None:
    """The last child that was tried has settled the frame, and those before it have not."""
    tried = (i64(frame + 24) - i64(frame + 8)) // ENTRY
    for at in range(tried):
        place = i64(i64(frame + 8) + ENTRY * at + 8 * WORDS)
        set32(place, i32(place) + (tried - 1 if at == tried - 1 else -1))
    set64(frame + 16, i64(frame + 24))


def begin(situation: int, asked: int) -> None:
    global bar, depth
    bar = asked
    depth = 0
    copy_words(CHILDREN, situation, WORDS)
    if not (is_over(CHILDREN) or is_known(CHILDREN)):
        enter(CHILDREN, CHILDREN + ENTRY)


def search() -> int:
    global depth, worth
    while depth and fuel > 0:
        frame = FRAMES + FRAME * (depth - 1)
        child = i64(frame + 24)
        if child < i64(frame + 16):
            best_first(child, i64(frame + 16))
            set64(frame + 24, child + ENTRY)
            if not is_known(child):
                enter(child, i64(frame + 16))
            elif takes(frame):
                reward(frame)
        else:
            worth = i64(frame + 40)
            store(i64(frame), visits - i64(frame + 48) + 1)
            depth -= 1
            if depth and takes(frame - FRAME):
                reward(frame - FRAME)
    return not depth
