"""What a side takes to have happened: a whole line of play that agrees with all that it has seen and heard.

A side's line starts as what it heard of the real one, with every secret slot FRESH. Where a step disagrees with what
the side saw, local search repairs the secrets so far, led by the cards and values that are amiss. Then the line is a
Markov chain (Metropolis-Hastings over traces), on the assumption that the others move by their habits.

Only `hear`, `agrees` and `distance` read the real line, and they read only what the side may know.
"""

from .....executor.compiler.language import i32, i64, set64
from .....executor.native.library import CELL_COUNT, WORDS, load, pack
from ...native.routines.table import copy_words, is_same
from .dice import (
    ACTION,
    COST,
    FRESH,
    MOVER,
    OPEN_COST,
    SLOT,
    SLOTS,
    added_cost,
    chance,
    is_broken,
    logarithm,
    trade,
    traded,
)
from .sights import VEIL_COUNT, glance, is_unknown, look
from .turns import (
    OPTIONS,
    PICKS,
    REAL,
    SET_UP,
    SIGHT,
    STATE,
    STEP,
    UNDEFINED,
    WIDTH,
    all_weight,
    copy_move,
    ended,
    gather,
    make,
    row_of,
    set_up,
)

LINE: int  # bytes
BELIEFS: int  # a line for each side. At SIGHT a step has the number of the secrets up to it.
TRIAL: int
PROGRESS: int  # for each side: the steps that it has heard of, and those that agree
SECRETS: int  # for each side, each slot that it does not know
SECRET_ROOM: int
VIEW: int
TARGET: int
CARD_OF: int  # for each cell, the code of its last key
HINTS: int

# A row of SECRETS.
WHERE = 0  # its offset in a line
TRIED = 8
CHANGED = 16
SECRET = 24

ONLY_OPEN = 0
AS_WRITTEN = 1
AS_TRADED = 2
FAR = 0x10000000
MOST_HINTS = 256

me = 0
belief = 0
secrets = 0
agreed = 0  # steps
matched = 0
is_fresh = 0
first_slot = -1  # the two changes that are on trial
first_code = 0
second_slot = -1
second_code = 0
tried_to = 0  # the steps of TRIAL before this one have been written
is_legal = 0
target_step = -1
gap = -1  # the distance of the first step that does not agree; below 0 before it has been tried
hints = 0
patience = 0


def hear(side: int, length: int) -> None:
    """Makes it the side at work, and adds the new steps to its line."""
    global me, belief, secrets, agreed, gap, target_step
    me = side
    belief = BELIEFS + LINE * side
    secrets = SECRETS + SECRET_ROOM * side
    agreed = i64(PROGRESS + 16 * side + 8)
    gap = -1
    target_step = -1
    count = known_by(i64(PROGRESS + 16 * side) - 1)
    for number in range(count):  # what could change once may have been seen since
        set64(secrets + SECRET * number + CHANGED, i64(secrets + SECRET * number + CHANGED) * 3 // 4)
        set64(secrets + SECRET * number + TRIED, (i64(secrets + SECRET * number + TRIED) * 3 + 3) // 4)
    for number in range(i64(PROGRESS + 16 * side), length):
        real = REAL + STEP * number
        step = belief + STEP * number
        copy_words(step, real, 2)
        set64(step + OPEN_COST, 0)
        set64(step + COST, 0)
        for at in range(i64(row_of(real) + WIDTH)):
            set64(step + SLOTS + SLOT * at + 8, 0)
            if is_unknown(real, at, side):
                set64(step + SLOTS + SLOT * at, FRESH)
                set64(secrets + SECRET * count + WHERE, STEP * number + SLOTS + SLOT * at)
                set64(secrets + SECRET * count + TRIED, 0)
                set64(secrets + SECRET * count + CHANGED, 0)
                count += 1
            else:
                set64(step + SLOTS + SLOT * at, i64(real + SLOTS + SLOT * at))
        set64(step + SIGHT, count)
    set64(PROGRESS + 16 * side, length)


def known_by(number: int) -> int:
    """How many secrets there are up to a step."""
    return i64(belief + STEP * number + SIGHT) if number >= 0 else 0


def agrees(number: int, sights: int) -> int:
    return i64(sights + 8 * me) == i64(REAL + STEP * number + SIGHT + 8 * me)


def distance(number: int) -> int:
    """How much of what the side would see after a step of TRIAL is not what it saw."""
    global target_step
    if not is_legal:
        return FAR
    look(me, VIEW)
    if target_step != number:
        target_step = number
        load(REAL + STEP * number + STATE, 1)
        look(me, TARGET)
    count = 0
    for at in range(VEIL_COUNT + CELL_COUNT):
        apart = i64(VIEW + 8 * at) - i64(TARGET + 8 * at)
        if apart:
            count += 4 + (1 if apart == 1 or apart == -1 else 2 if apart == 2 or apart == -2 else 3)
    return count


def fits(option: int, step: int, how: int) -> int:
    move = i64(OPTIONS + 16 * option)
    if i32(move) != i64(step + ACTION):
        return 0
    for at in range(i64(row_of(step) + PICKS)):
        code = i64(step + SLOTS + SLOT * at)
        if code != i32(move + 8 + 4 * at):
            if not is_unknown(step, at, me):
                return 0
            if how != ONLY_OPEN and code != FRESH and (how == AS_WRITTEN or traded(code) != i32(move + 8 + 4 * at)):
                return 0
    return 1


def matching(count: int, step: int, how: int) -> int:
    """The weight of the options that fit a step. One of them, by its weight, is `matched`."""
    global matched, is_fresh
    total = 0
    is_fresh = 0
    for option in range(count):
        if fits(option, step, how):
            weight = i64(OPTIONS + 16 * option + 8)
            is_fresh = total > 0
            total += weight
            if not is_fresh or chance(total) < weight:
                matched = option
    return total


def retake(step: int) -> int:
    """Makes a step as nearly as it can be made. Gives 0 if what everybody saw of it cannot be."""
    if i64(step + ACTION) == SET_UP:
        return set_up(i64(step + SLOTS), step, 1) and not is_broken()
    count = 0 if ended() else gather(i64(step + MOVER))
    open_weight = matching(count, step, ONLY_OPEN)
    if not open_weight:
        return 0
    if is_fresh and not matching(count, step, AS_WRITTEN) and not matching(count, step, AS_TRADED):
        matching(count, step, ONLY_OPEN)
    if i64(step + MOVER) != me:
        open_cost = logarithm(all_weight) - logarithm(open_weight)
        cost = logarithm(all_weight) - logarithm(i64(OPTIONS + 16 * matched + 8))
        added_cost(open_cost - i64(step + OPEN_COST) if is_fresh else cost - i64(step + COST))
        set64(step + OPEN_COST, open_cost)
        set64(step + COST, cost)
    return make(matched, step, 1) and not is_broken()


def try_out(first: int, last: int, end: int) -> int:
    """Replays the steps from `first` with the changes, which end at `last`. Gives the first that does not agree.

    It stops at `end`, or below 0 as soon as play is back where it was without them.
    """
    global tried_to, is_legal
    if first:
        load(belief + STEP * (first - 1) + STATE, 1)
    for number in range(first, end):
        step = TRIAL + STEP * number
        copy_move(step, belief + STEP * number)
        if first_slot >= 0 and first_slot // STEP == number:
            set64(TRIAL + first_slot, first_code)
        if second_slot >= 0 and second_slot // STEP == number:
            set64(TRIAL + second_slot, second_code)
        tried_to = number + 1
        is_legal = retake(step)
        if not is_legal:
            return number
        glance(step + SIGHT, 1 << me)
        if not agrees(number, step + SIGHT):
            return number
        pack(step + STATE)
        if number >= last and number < agreed and is_same(step + STATE, belief + STEP * number + STATE, WORDS):
            return -1
    return end


def try_changes(end: int) -> int:
    first = first_slot // STEP
    last = second_slot // STEP if second_slot >= 0 else first
    trade(i64(belief + first_slot), first_code)
    return try_out(first if first < last else last, last if first < last else first, end)


def adopt(first: int) -> None:
    for number in range(first, tried_to):
        copy_move(belief + STEP * number, TRIAL + STEP * number)
        copy_words(belief + STEP * number + STATE, TRIAL + STEP * number + STATE, (SIGHT - STATE) // 8)


def adopt_changes() -> None:
    adopt((second_slot if second_slot >= 0 and second_slot < first_slot else first_slot) // STEP)


def some_secret(count: int) -> int:
    """Mostly one that has lately been open to change."""
    secret = 0
    for _ in range(40):
        secret = secrets + SECRET * chance(count)
        if chance(i64(secret + TRIED) + 2) < 2 * i64(secret + CHANGED) + 2:
            break
    return secret


def stir(length: int) -> None:
    """One step of the Markov chain: a secret is drawn again, or two are, or two change places."""
    global first_slot, first_code, second_slot, second_code
    count = known_by(length - 1)
    if count:
        secret = some_secret(count)
        way = chance(6)
        first_slot = i64(secret + WHERE)
        second_slot = i64(some_secret(count) + WHERE) if way > 2 else -1
        first_code = i64(belief + second_slot) if way > 3 else FRESH
        old = i64(belief + first_slot)
        second_code = old if way > 3 else FRESH
        if first_code != old:
            set64(secret + TRIED, i64(secret + TRIED) + 1)
            reached = try_changes(length)
            if way > 3 and (i64(TRIAL + first_slot) != first_code or i64(TRIAL + second_slot) != old):
                return  # half an exchange cannot be undone, so it would skew the chain
            if (reached < 0 or reached == length) and added_cost(0) <= (30 << 16) - logarithm(chance(1 << 30) + 1):
                adopt_changes()
                set64(secret + CHANGED, i64(secret + CHANGED) + (i64(belief + first_slot) != old))


def add_hint(code: int) -> None:
    global hints
    if code != UNDEFINED and hints < MOST_HINTS:
        set64(HINTS + 8 * hints, code)
        hints += 1


def settle_at(reached: int, apart: int) -> None:
    """The line now agrees up to a step that is so far off. Its open slots, or the cells that are off, are hints."""
    global agreed, gap, hints, patience
    if reached != agreed or apart != gap:
        patience = 24 << chance(6)
    agreed = reached
    gap = apart
    hints = 0
    set64(PROGRESS + 16 * me + 8, reached)
    step = belief + STEP * reached
    for at in range(i64(row_of(step) + WIDTH) if apart == FAR else 0):
        if not is_unknown(step, at, me):
            add_hint(i64(step + SLOTS + SLOT * at))
    for cell in range(CELL_COUNT if apart > 0 and apart < FAR else 0):
        at = 8 * (VEIL_COUNT + cell)
        if i64(VIEW + at) != i64(TARGET + at):
            add_hint(i64(CARD_OF + 16 * cell))
            if i64(CARD_OF + 16 * cell + 8):  # its value may be a code too
                add_hint(i64(VIEW + at))
                add_hint(i64(TARGET + at))


def holder_of(code: int, count: int) -> int:
    """A secret slot with that code, or below 0."""
    slot = -1
    seen = 0
    for number in range(count):
        where = i64(secrets + SECRET * number + WHERE)
        if i64(belief + where) == code:
            seen += 1
            slot = slot if chance(seen) else where
    return slot


def guess_a_mend(count: int) -> None:
    global first_slot, first_code, second_slot, second_code
    earlier = known_by(agreed - 1)
    first_slot = holder_of(i64(HINTS + 8 * chance(hints)), count) if hints and chance(2) else -1
    if first_slot < 0 and count > earlier and chance(2):
        first_slot = i64(secrets + SECRET * (earlier + chance(count - earlier)) + WHERE)
    elif first_slot < 0:
        first_slot = i64((some_secret(count) if chance(4) else secrets + SECRET * chance(count)) + WHERE)
    first_code = FRESH
    second_slot = -1
    second_code = i64(belief + first_slot)
    if hints and chance(3):
        first_code = i64(HINTS + 8 * chance(hints))
        second_slot = holder_of(first_code, count) if chance(2) else -1
    elif chance(2):
        second_slot = i64(some_secret(count) + WHERE)
        first_code = i64(belief + second_slot)


def mend() -> None:
    """One try at the first step that does not agree. Out of patience, it takes a change for the worse."""
    global first_slot, second_slot, patience
    count = known_by(agreed)
    is_new = gap < 0 or not count
    if is_new:
        first_slot = -1
        second_slot = -1
        trade(UNDEFINED, UNDEFINED)
        reached = try_out(agreed, agreed, agreed + 1)
    else:
        guess_a_mend(count)
        if first_code == second_code and first_code != FRESH:
            return
        reached = try_changes(agreed + 1)
    patience -= 1
    if reached < 0:
        adopt_changes()
    elif reached >= agreed or patience < 0:
        apart = distance(reached) if reached <= agreed else -1
        if is_new:
            adopt(agreed)
            settle_at(reached, apart)
        elif apart <= gap or patience < 0:
            adopt_changes()
            settle_at(reached, apart)
