"""Policies: the best one that stays within a family of boards, families near a policy, and a policy's situations."""

from .....executor.compiler.language import i32, set32, u32
from .and_or import DOWN, FRAMES, RESULT_SIZE, RESULTS, RESULTS_END, SOLVED, SPENT, SUMS, TO, TOTAL, prepared, weighed
from .boards import (
    CELL,
    CHOICE,
    COST,
    FLAGS,
    FROM,
    HIGH,
    LAST,
    LOW,
    SPACE_SIZE,
    SPACES,
    STATUS,
    TARGET,
    WORDS,
    cell_of,
    change,
    entered,
    found,
    is_halted,
    is_taken,
    list_steps,
    load,
    payoff,
)

INPUT: int
OUTPUT: int
OUTPUT_END: int

spaces: int
room: int
score: int
top: int
is_worst: int
used: int
capacity: int
stamp = 0  # of the boards in the family; one more once they have been valued
cursor = 0
written = 0
visit = 0  # the flags of a cell, but for the lowest two, hold the last listing that it was in


def add() -> int:
    """Puts this board in the family, and gives whether it was not yet."""
    if room < 0 or used > capacity:
        return 0
    entry = entered()
    is_new = u32(entry + 8 * WORDS) != stamp
    set32(entry + 8 * WORDS, stamp)
    return is_new


def add_stages(space: int) -> None:
    """Adds every way in which a fresh space can come to stand."""
    for status in range(1, i32(space + LAST) + 1):
        change(space, status)
        add()
    change(space, 0)


def add_route(at: int, end: int, skips: int) -> None:
    """Adds the boards on the way through some spaces, and those on which a few of them are left for later."""
    if at == end or room < 0:
        return
    space = i32(at)
    if i32(space + STATUS) or is_taken(space):
        add_route(at + 4, end, skips)
        return
    add_stages(space)
    change(space, i32(space + LAST))
    add_route(at + 4, end, skips)
    change(space, 0)
    if skips:
        add_route(at + 4, end, skips - 1)


def add_routes(key: int, length: int, skips: int) -> None:
    load(key)
    add()
    add_route(INPUT, INPUT + 4 * length, skips)


def add_larger() -> None:
    for number in range((list_steps(FRAMES, room) - FRAMES) // 8):
        step = i32(FRAMES + 8 * number)
        if not i32(step + FROM):
            add_stages(i32(step + TARGET))


def add_neighbours(count: int, swapped: int) -> int:
    """Adds the boards in the input, those with a space more or less, and for the first few those with a swap."""
    global cursor
    while cursor < count and not is_halted():
        load(u32(INPUT + 4 * cursor))
        add()
        add_larger()
        for number in range(spaces):
            space = SPACES + SPACE_SIZE * number
            status = i32(space + STATUS)
            if status:
                change(space, 0)
                add()
                if cursor < swapped:
                    add_larger()
                change(space, status)
        cursor += 1
    return cursor == count


def value(entry: int, frame: int) -> None:
    """Raises the worths of a board by those of the next. It notes the cells or the payoff of each result."""
    notes = list_steps(frame, room)
    end = notes
    for number in range((notes - frame) // 8):
        step = i32(frame + 8 * number)
        start = end
        is_useful = 0
        result = step + RESULTS
        while result < i32(step + RESULTS_END):
            child = entry
            if i32(result + TO) != i32(step + FROM):
                change(i32(step + TARGET), i32(result + TO))
                child = found()
                if child and u32(child + 8 * WORDS) == stamp and not is_halted():
                    value(child, end)
                set32(end + 4, payoff())
                change(i32(step + TARGET), i32(step + FROM))
                is_useful |= child or u32(end + 4) > payoff()
            set32(end, cell_of(child, 0) if child else 0)
            end += 8
            result += RESULT_SIZE
        set32(frame + 8 * number + 4, start if is_useful else 0)
    for pieces in range(room + 1):
        cell = cell_of(entry, pieces)
        for number in range((notes - frame) // 8):
            step = i32(frame + 8 * number)
            if i32(frame + 8 * number + 4) and i32(step + COST) <= pieces:
                worth = worth_of(step, i32(frame + 8 * number + 4), pieces)
                if worth > u32(cell + LOW):
                    set32(cell + LOW, worth)
                    set32(cell + CHOICE, step)
    if not is_halted():
        set32(entry + 8 * WORDS, stamp + 1)


def worth_of(step: int, note: int, pieces: int) -> int:
    total = 0
    least = top
    result = step + RESULTS
    while result < i32(step + RESULTS_END):
        worth = u32(u32(note) + CELL * (pieces - i32(result + SPENT)) + LOW) if u32(note) else u32(note + 4)
        total += worth * i32(result + DOWN)
        least = worth if worth < least else least
        note += 8
        result += RESULT_SIZE
    return least if is_worst else total // i32(step + TOTAL)


def revalue(key: int) -> int:
    load(key)
    value(entered(), FRAMES)
    return not is_halted()


def write(number: int) -> None:
    global written
    if OUTPUT + written < OUTPUT_END:
        set32(OUTPUT + written, number)
    written += 4


def collect(frame: int, pieces: int, with_rivals: int) -> int:
    """Writes out a situation after all that can follow it, and gives its cell.

    It writes its cell, entry, pieces, score and length, and then each step with the cells of its results.
    """
    entry = entered()
    cell = cell_of(entry, pieces)
    if u32(cell + FLAGS) >> 2 == visit or OUTPUT + written > OUTPUT_END or used > capacity:
        return cell
    set32(cell + FLAGS, u32(cell + FLAGS) & 3 | visit << 2)
    steps = frame + SUMS
    set32(steps, u32(cell + CHOICE))
    start = steps + 8 * (u32(cell + CHOICE) != 0)
    if with_rivals and u32(cell + FLAGS) & SOLVED and u32(cell + LOW) < u32(cell + HIGH):
        prepared(frame, pieces)
        rivals = start
        for number in range((list_steps(rivals, pieces) - rivals) // 8):
            step = i32(rivals + 8 * number)
            if step != u32(cell + CHOICE) and weighed(entry, frame, step, pieces, step + RESULTS) > u32(cell + LOW):
                set32(start, step)
                start += 8
    end = start
    for number in range((start - steps) // 8):
        step = i32(steps + 8 * number)
        set32(end, step)
        end += 4
        result = step + RESULTS
        while result < i32(step + RESULTS_END):
            change(i32(step + TARGET), i32(result + TO))
            set32(end, collect(end, pieces - i32(result + SPENT), with_rivals))
            change(i32(step + TARGET), i32(step + FROM))
            end += 4
            result += RESULT_SIZE
    write(cell)
    write(entry)
    write(pieces)
    write(score)
    write((end - start) // 4)
    for number in range((end - start) // 4):
        write(u32(start + 4 * number))
    return cell


def unfold(key: int, pieces: int, with_rivals: int) -> int:
    """Gives how many numbers it wrote, or 0 if there is no room for them."""
    global visit, written
    load(key)
    visit += 1
    written = 0
    collect(FRAMES, pieces, with_rivals)
    return 0 if OUTPUT + written > OUTPUT_END or used > capacity else written // 4
