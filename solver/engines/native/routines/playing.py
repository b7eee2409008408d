"""Seeded play: uniform, with weights that differ by the walk, on from rare facts, and greedily towards a goal.

TRAIL is a tree of steps. Each has its parent, the number of its faces, its move and those faces. A start has the
parent -1, and its number in place of that count. The steps of a walk are dropped unless it has led to a keepsake:
a packed situation in KEPT, with its step, the moves that led there and its fact in KEEPSAKES.
"""

from collections.abc import Callable

from .....executor.compiler.language import i32, i64, set32, set64, u32
from .....executor.native.library import (
    CELL_COUNT,
    CELLS,
    FACES,
    FAULTY,
    MOVE,
    WORDS,
    below,
    faces_rolled,
    faults_noted,
    list_moves,
    load,
    pack,
    restore,
    sample,
    save,
)
from .goals import FAR, distance, has_goal, is_goal
from .table import copy_words

ended: Callable[[], int]

MOVES: int
ACTIONS: int
STEP: int  # bytes
MOST_STEPS: int
MOST_KEPT: int
TRAIL: int
STARTS: int
KEPT: int
KEEPSAKES: int
OFTEN: int  # for each fact, by its hash
FACT_MASK: int
BEFORE: int  # the cells
LIKING: int  # for each action
TRIED: int  # a packed situation

GOAL = 1  # what `play` has come upon
STUCK = 2
FAULT = 3
UNIFORM = 0  # ways to play
BIASED = 1
NOVEL = 2
GREEDY = 3
WHOLE_GAME = 2000
PATIENCE = 100

fuel: int
starts = 0
seeks_stuck = 0
seeks_faults = 0
games = 0
way = 0
left = 0  # moves of this walk
depth = 0
tries = 0
at = 0  # the last step
steps = 0
kept_steps = 0
kept = 1  # the first is the nearest to the goal
nearest = 0x7FFFFFFF
faults = 0
is_fresh = 0  # the situation at hand has not been looked at
spent_0 = 0
spent_1 = 0
spent_2 = 0
spent_3 = 0


def add_step(parent: int, count: int) -> int:
    global steps
    set32(TRAIL + STEP * steps, parent)
    set32(TRAIL + STEP * steps + 4, count)
    steps += 1
    return steps - 1


def keep(place: int, fact: int) -> None:
    global kept_steps
    pack(KEPT + 8 * WORDS * place)
    set32(KEEPSAKES + 12 * place, at)
    set32(KEEPSAKES + 12 * place + 4, depth)
    set32(KEEPSAKES + 12 * place + 8, fact)
    kept_steps = steps


def rare() -> int:
    """The keepsake with the rarest fact, of a few that are drawn and the latest."""
    place = kept - 1
    for _ in range(below(12)):
        rival = 1 + below(kept - 1)
        if u32(OFTEN + 4 * u32(KEEPSAKES + 12 * rival + 8)) < u32(OFTEN + 4 * u32(KEEPSAKES + 12 * place + 8)):
            place = rival
    fact = OFTEN + 4 * u32(KEEPSAKES + 12 * place + 8)
    set32(fact, u32(fact) + 1)
    return place


def set_out() -> None:
    """By the way that has had least work."""
    global way, left, depth, tries, at, steps, kept_steps, kept, nearest, is_fresh
    if 2 * kept_steps > MOST_STEPS:
        kept_steps = 0
        kept = 1
        nearest = 0x7FFFFFFF
        for fact in range(FACT_MASK + 1):
            set32(OFTEN + 4 * fact, 0)
    steps = kept_steps
    way = UNIFORM if spent_0 <= spent_1 else BIASED
    least = spent_0 if spent_0 <= spent_1 else spent_1
    if kept > 1 and spent_2 < least:
        way = NOVEL
        least = spent_2
    if (has_goal or seeks_stuck) and spent_3 < 2 * least:
        way = GREEDY
    for action in range(ACTIONS):
        liking = below(6)
        set32(LIKING + 4 * action, 1 if liking < 2 else 1000 if liking < 4 else 8000 if liking < 5 else 64000)
    tries = 4 << below(4)
    left = WHOLE_GAME if way < NOVEL else PATIENCE if way == GREEDY else 4 << below(5)
    is_fresh = 1
    if way == NOVEL or (way == GREEDY and nearest <= FAR and below(2)):
        place = rare() if way == NOVEL else 0
        load(KEPT + 8 * WORDS * place, 1)
        at = u32(KEEPSAKES + 12 * place)
        depth = u32(KEEPSAKES + 12 * place + 4)
    else:
        start = below(starts) if below(2) else starts - 1 - below(starts) // 8
        load(STARTS + 8 * WORDS * start, 1)
        at = add_step(-1, start)
        depth = 0


def chosen(end: int) -> int:
    if way == UNIFORM or (way == GREEDY and tries & 8):
        return MOVES + MOVE * below((end - MOVES) // MOVE)
    total = 0
    for each in range((end - MOVES) // MOVE):
        total += u32(LIKING + 4 * u32(MOVES + MOVE * each))
    total = below(total)
    move = MOVES
    while total >= u32(LIKING + 4 * u32(move)):
        total -= u32(LIKING + 4 * u32(move))
        move += MOVE
    return move


def write(move: int) -> None:
    """As the next step."""
    step = TRAIL + STEP * steps
    copy_words(step + 8, move, MOVE // 8)
    copy_words(step + 8 + MOVE, FACES, faces_rolled())
    set32(step + 4, faces_rolled())


def how_far(end: int) -> int:
    """With no other goal, the fewer moves a situation has, the nearer it may be to a lock-up."""
    return distance() if has_goal else FAR if ended() else (list_moves(end) - end) // MOVE


def greedy(end: int) -> int:
    """Makes the best of a few moves. Gives 0 for a fault."""
    global nearest, left, at, depth
    save()
    least = FAR + 1
    for _ in range(tries if below(tries) else 1):
        move = chosen(end)
        if not sample(move):
            write(move)
            return 0
        far = how_far(end)
        if far < least:
            least = far
            write(move)
            pack(TRIED)
        restore()
    load(TRIED, 1)
    left = PATIENCE if least < nearest else left
    if least <= nearest and not ended():
        nearest = least
        return 2
    return 1


def note_facts() -> None:
    """A fact is a cell with a value that a move has just given it."""
    global kept, left
    for word in range((CELL_COUNT + 1) // 2):
        if i64(CELLS + 8 * word) != i64(BEFORE + 8 * word):
            for cell in range(2 * word, 2 * word + 2):
                if i32(CELLS + 4 * cell) != i32(BEFORE + 4 * cell):
                    fact = (cell * 0x9E3779B1 + i32(CELLS + 4 * cell)) * 0x2545F4914F6CDD1D >> 40 & FACT_MASK
                    if not u32(OFTEN + 4 * fact) and kept < MOST_KEPT:
                        keep(kept, fact)
                        kept += 1
                        left = left if left > 8 else 8
                    set32(OFTEN + 4 * fact, u32(OFTEN + 4 * fact) + (u32(OFTEN + 4 * fact) < FAR))


def is_new_fault() -> int:
    global faults
    is_new = faults_noted() > faults
    faults = faults_noted()
    return is_new and seeks_faults


def step() -> int:
    global games, left, depth, at, is_fresh
    if is_fresh:
        is_fresh = 0
        if is_goal():
            return GOAL
        if not left:
            return 0
    end = MOVES if ended() else list_moves(MOVES)
    if end == MOVES:
        games += way < NOVEL
        left = 0
        return STUCK if seeks_stuck and not ended() else 0
    if is_new_fault():
        return FAULT
    for word in range((CELL_COUNT + 1) // 2):
        set64(BEFORE + 8 * word, i64(CELLS + 8 * word))
    if way == GREEDY:
        made = greedy(end)
    else:
        move = chosen(end)
        if i32(move + 4) == FAULTY:
            left -= 1
            return 0
        made = sample(move)
        write(move)
    at = add_step(at, u32(TRAIL + STEP * steps + 4))
    depth += 1
    left = left - 1 if made and steps + 2 < MOST_STEPS else 0
    if not made:
        return FAULT if is_new_fault() else 0
    if made == 2:
        keep(0, 0)
    is_fresh = 1
    if left:
        note_facts()
    return 0


def play() -> int:
    """Gives what it has come upon at the step `at`, if anything."""
    global spent_0, spent_1, spent_2, spent_3
    while fuel > 0:
        before = fuel
        if not (left or is_fresh):
            set_out()
        found = step()
        spent_0 += (before - fuel) * (way == UNIFORM)
        spent_1 += (before - fuel) * (way == BIASED)
        spent_2 += (before - fuel) * (way == NOVEL)
        spent_3 += (before - fuel) * (way == GREEDY)
        if found:
            return found
    return 0
