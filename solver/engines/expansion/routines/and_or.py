"""Depth-first AND/OR search against a bar, with a transposition table: it brings the bound of a situation down.

What has not been searched is bounded by the easier games of `bounds/lagrangian.py`. Bounds are rounded outwards. A
halted search keeps all that it has learnt, so it simply starts again from the top.
"""

from .....executor.compiler.language import i32, i64, set32, u32
from .boards import (
    CHOICE,
    FLAGS,
    FROM,
    HIGH,
    LOW,
    TARGET,
    cell_of,
    change,
    entered,
    found,
    is_halted,
    list_steps,
    load,
    payoff,
)
from .stairs import ONES, chance_of

GAMES: int
GROUPS: int
FRAMES: int
GROUP: int
TOTAL: int
RESULTS: int
RESULTS_END: int
RESULT_SIZE: int
DOWN: int
UP: int
SPENT: int
TO: int

SOLVED = 1  # every step that may be the best has been searched to the end
BOUNDED = 2  # the easier games have been asked
SUMS = 256  # bytes at the start of a frame; its steps follow, each with its bound

extra: int
top: int
unit: int
groups = 0
rates = 0
levels = 0
cheapest = 0  # of all steps
is_worst = 0  # the dice are an enemy
overshoot = 0  # asking a little more than is needed saves coming back

# Of the result that was last looked at, and of the step that was last weighed.
low = 0
high = 0
is_open = 0
step_low = 0
open_weight = 0


def add_up(frame: int) -> None:
    for rate in range(rates):
        total = 0
        for group in range(groups):
            total += i32(i32(GROUPS + 4 * group) + 4 + 4 * rate)
        set32(frame + 4 * rate, total)


def heuristic(frame: int, old: int, new: int, pieces: int) -> int:
    """Of the frame's board, with one group's row replaced."""
    least = top
    stairs = 0
    more = extra
    is_mean = unit
    game = GAMES + 4 * levels * rates * pieces * (is_mean != 0)
    for rate in range(rates):
        level = more + i32(frame + 4 * rate) + i32(new + 4 + 4 * rate) - i32(old + 4 + 4 * rate)
        level = level if level < levels else levels - 1
        if is_mean:
            bound = u32(game + 4 * (levels * rate + level))
            least = bound if bound < least else least
        else:  # as `higher`, which is too short to call
            other = i64(game + 8 * (levels * rate + level))
            stairs = other ^ (stairs ^ other) & (((stairs | ONES << 7) - other) >> 7 & ONES) * 255
    return least if is_mean else chance_of(stairs, pieces)


def read(cell: int) -> None:
    global low, high, is_open
    low = u32(cell + LOW)
    high = u32(cell + HIGH) if u32(cell + HIGH) < high else high
    is_open = low < high and not u32(cell + FLAGS) & SOLVED


def look(entry: int, frame: int, step: int, result: int, pieces: int, is_careful: int) -> None:
    """Unless it is careful, it spares the table."""
    global low, high, is_open
    pieces -= i32(result + SPENT)
    if i32(result + TO) == i32(step + FROM):
        high = top
        read(cell_of(entry, pieces))
        return
    space = i32(step + TARGET)
    old = i32(i32(space + GROUP))
    change(space, i32(result + TO))
    low = payoff()
    high = low if pieces < cheapest else heuristic(frame, old, i32(i32(space + GROUP)), pieces)
    is_open = low < high
    child = found() if is_careful and is_open else 0
    if child:
        read(cell_of(child, pieces))
    change(space, i32(step + FROM))


def weighed(entry: int, frame: int, step: int, pieces: int, first: int) -> int:
    """The step's bound. It is careful if given a result, and `open_weight` counts from that one on."""
    global step_low, open_weight
    lows = top if is_worst else 0
    highs = lows
    weight = 0
    result = step + RESULTS
    while result < i32(step + RESULTS_END):
        look(entry, frame, step, result, pieces, first)
        if is_worst:
            lows = low if low < lows else lows
            highs = high if high < highs else highs
        else:
            lows += low * i32(result + DOWN)
            highs += high * i32(result + UP)
        weight += i32(result + UP) * (is_open and result >= first)
        result += RESULT_SIZE
    total = 1 if is_worst else i32(step + TOTAL)
    step_low = lows // total
    open_weight = weight
    return (highs + total - 1) // total


def search_step(entry: int, frame: int, end: int, step: int, pieces: int, bar: int) -> int:
    """Searches a step until its bound is down to the bar or to the best step so far, or it is solved."""
    cell = cell_of(entry, pieces)
    result = step + RESULTS
    while True:
        bound = weighed(entry, frame, step, pieces, result)
        if step_low > u32(cell + LOW):
            set32(cell + LOW, step_low)
            set32(cell + CHOICE, step)
        bar = u32(cell + LOW) if u32(cell + LOW) > bar else bar
        if bound <= bar or is_halted() or (not open_weight and result == step + RESULTS):
            return bound
        if open_weight:
            drop = (bound - bar) * i32(step + TOTAL) // open_weight + 1
            look(entry, frame, step, result, pieces, 1)
            while not is_open:
                result += RESULT_SIZE
                look(entry, frame, step, result, pieces, 1)
            asked = bar if is_worst else high - drop - (high * overshoot >> 10)
            change(i32(step + TARGET), i32(result + TO))
            search_node(end, pieces - i32(result + SPENT), asked)
            change(i32(step + TARGET), i32(step + FROM))
            result += RESULT_SIZE
        else:
            result = step + RESULTS


def prepared(frame: int, pieces: int) -> int:
    """The entry of this board, with the easier games' bounds in it."""
    entry = entered()
    add_up(frame)
    while pieces >= 0 and not u32(cell_of(entry, pieces) + FLAGS) & BOUNDED:
        cell = cell_of(entry, pieces)
        set32(cell + HIGH, payoff() if pieces < cheapest else heuristic(frame, GROUPS, GROUPS, pieces))
        set32(cell + FLAGS, u32(cell + FLAGS) | BOUNDED)
        pieces -= 1
    return entry


def search_node(frame: int, pieces: int, bar: int) -> None:
    """Unless it is halted, it leaves the situation solved or with a bound of at most `bar`."""
    entry = prepared(frame, pieces)
    cell = cell_of(entry, pieces)
    if u32(cell + HIGH) <= bar or u32(cell + HIGH) <= u32(cell + LOW) or u32(cell + FLAGS) & SOLVED:
        return
    end = list_steps(frame + SUMS, pieces)
    last = frame + SUMS
    most = u32(cell + LOW)
    for number in range((end - last) // 8):
        step = i32(frame + SUMS + 8 * number)
        bound = weighed(entry, frame, step, pieces, 0)
        if bound > bar and bound > u32(cell + LOW):
            set32(last, step)
            set32(last + 4, weighed(entry, frame, step, pieces, step + RESULTS))
            last += 8
        elif bound > most:
            most = bound
    while last > frame + SUMS and u32(cell + LOW) < u32(cell + HIGH):
        best = frame + SUMS
        for number in range(1, (last - best) // 8):
            if u32(frame + SUMS + 8 * number + 4) > u32(best + 4):
                best = frame + SUMS + 8 * number
        bound = u32(best + 4)
        if bound > bar and bound > u32(cell + LOW):
            bound = search_step(entry, frame, end, i32(best), pieces, bar)
            last -= 8
            set32(best, i32(last))
            set32(best + 4, u32(last + 4))
        else:
            last = 0
        most = bound if bound > most else most
    if most < u32(cell + HIGH) and u32(cell + LOW) < u32(cell + HIGH):
        set32(cell + HIGH, most)
    if u32(cell + HIGH) > bar and not is_halted():
        if u32(cell + LOW) >= bar:
            set32(cell + FLAGS, u32(cell + FLAGS) | SOLVED)
        else:  # the bar lies within the rounding
            search_node(frame, pieces, 0)


def tighten(key: int, pieces: int, bar: int) -> int:
    load(key)
    search_node(FRAMES, pieces, bar)
    return not is_halted()


def cell_at(key: int, pieces: int) -> int:
    load(key)
    return cell_of(prepared(FRAMES, pieces), pieces)
