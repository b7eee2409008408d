"""Games between bots. A game's dice and each of its decisions have their own seeds, so neither can reach the other."""

from .....executor.compiler.language import i32, i64, set64
from .....executor.native.library import load, pack
from ...native.routines.table import copy_words
from .beliefs import PROGRESS, retake
from .dice import ACTION, BITS, chance, mix, reseed, trade
from .regrets import advised, starts
from .search import HAS_SECRETS, conclude, ponder, searcher, think
from .sights import glance, learnt
from .stages import advised_by_sight
from .turns import (
    ACTIONS,
    ANYONE,
    CUES_OF,
    DREAM,
    ENDED,
    FEATURES,
    HALTED,
    OPTIONS,
    PICKS,
    REAL,
    RECKONED,
    ROW,
    SET_UP,
    SIDES,
    SIGHT,
    STATE,
    STEP,
    STUCK,
    UNDEFINED,
    UNFINISHED,
    UNPAID,
    UTILITIES,
    all_weight,
    band_of,
    by_habit,
    count_scores,
    ended,
    faulty_move,
    feature_of,
    gather,
    make,
    mover,
    note,
    note_faulty_move,
    over,
    set_up,
    weigh,
)
from .values import best_option

STRENGTHS: int  # for each side: simulations for a decision; 1 to play by habit, 0 at random; below 0 after the study
KNOWN: int  # what each side knows
USES: int  # for each side and feature
SHARES: int  # for each feature
TOUCHED: int
USUAL: int  # each side's running mean of utility
RESULTS: int
RESULT: int  # bytes: how it stopped, its moves, its start and its movers; payoffs; scores; scores at half-time

# A row of USES. The slope is that of the logarithm of a game's chance, as the feature's factor grows (REINFORCE).
OFFERED = 0
CHOSEN = 8
SLOPE = 16
GAIN = 24
NOISE = 32
USE = 40

fuel: int
me: int
is_moot: int
seed = 0
first_game = 0
played = 0
length = 0
most_moves = 0
is_thinking = 0
is_watched = 0  # whether any bot needs to know what it has seen
is_learning = 0
by_stages = 0
movers = 0
decisions = 0
lost = 0  # decisions that a bot made by habit, having found no line that agrees with what it saw


def seed_for(purpose: int) -> None:
    reseed(mix(mix(seed + first_game + played) + length) + purpose & BITS)


def arrived() -> None:
    global length
    step = REAL + STEP * length
    pack(step + STATE)
    if HAS_SECRETS and is_watched:
        glance(step + SIGHT, -1)
        for side in range(SIDES):
            known = i64(KNOWN + 8 * side) if length else 0
            set64(KNOWN + 8 * side, learnt(known, step, i64(step + SIGHT + 8 * side), side))
    for at in range(0 if length else 2 * SIDES):
        set64(PROGRESS + 8 * at, 0)
    length += 1


def learn() -> None:
    for side in range(SIDES):
        surplus = over(i64(UTILITIES + 8 * side) - i64(USUAL + 8 * side), 64)
        set64(USUAL + 8 * side, i64(USUAL + 8 * side) + surplus * 2)
        surplus = 4096 if surplus > 4096 else -4096 if surplus < -4096 else surplus
        for feature in range(FEATURES):
            use = USES + USE * (FEATURES * side + feature)
            if i64(use + SLOPE):
                gain = over(surplus * i64(use + SLOPE), 4096)
                set64(use + GAIN, i64(use + GAIN) + gain)
                set64(use + NOISE, i64(use + NOISE) + gain * gain)
                set64(use + SLOPE, 0)


def close(how: int) -> None:
    global played, length, movers
    result = RESULTS + RESULT * played
    how = weigh(how, is_learning)
    if how == STUCK or how == UNPAID:
        note(SET_UP + how, REAL, length, length)
    if is_learning:
        learn()
    set64(result, how)
    set64(result + 8, length - 1)
    set64(result + 24, movers)
    for at in range(3 * SIDES):
        set64(result + 32 + 8 * at, UNDEFINED)
    if how == ENDED or how == UNPAID:
        copy_words(result + 32, RECKONED, SIDES)
        count_scores(result + 32 + 8 * SIDES)
        load(REAL + STEP * ((length - 1) // 2) + STATE, 1)
        count_scores(result + 32 + 16 * SIDES)
    played += 1
    length = 0
    movers = 0


def step_on(is_sound: int) -> None:
    global length
    if is_sound:
        arrived()
    else:
        length += 1
        note(i64(REAL + STEP * (length - 1) + ACTION), REAL, length, length)
        close(HALTED)


def add_slope(feature: int, slope: int) -> None:
    uses = USES + USE * FEATURES * mover + SLOPE
    set64(uses + USE * feature, i64(uses + USE * feature) + slope)
    cue = i64(CUES_OF + 16 * (FEATURES * mover + feature))
    while cue < i64(CUES_OF + 16 * (FEATURES * mover + feature) + 8):
        use = uses + USE * band_of(cue)
        set64(use, i64(use) + slope)
        cue += 24 + 8 * i64(cue)


def note_uses(count: int, chosen: int) -> None:
    """Of the features that some of the options have, and others lack."""
    touched = 0
    for turn in range(count):  # the chosen one first
        option = OPTIONS + 16 * (chosen + turn - count * (chosen + turn >= count))
        for at in range(-1, i64(ACTIONS + ROW * i32(i64(option)) + PICKS)):
            feature = feature_of(i64(option), at)
            if not i64(SHARES + 8 * feature):
                set64(TOUCHED + 8 * touched, 2 * feature + (turn == 0))
                touched += 1
            set64(SHARES + 8 * feature, i64(SHARES + 8 * feature) + i64(option + 8))
    for at in range(touched):
        feature = i64(TOUCHED + 8 * at) >> 1
        is_chosen = i64(TOUCHED + 8 * at) & 1
        weight = i64(SHARES + 8 * feature)
        set64(SHARES + 8 * feature, 0)
        if feature and weight < all_weight:
            use = USES + USE * (FEATURES * mover + feature)
            set64(use + OFFERED, i64(use + OFFERED) + 1)
            set64(use + CHOSEN, i64(use + CHOSEN) + is_chosen)
            if is_learning:
                add_slope(feature, 4096 * is_chosen - (weight * 4096 + all_weight // 2) // all_weight)


def decide(count: int) -> int:
    """The mover's option, or below 0 if it has to think."""
    global is_thinking
    strength = i64(STRENGTHS + 8 * mover)
    seed_for(2)
    if count == 1 or not strength:
        return chance(count)
    if strength < 0:
        if by_stages:
            option = advised_by_sight(count)
        else:
            option = advised(i64(KNOWN + 8 * mover), count) if HAS_SECRETS else best_option()
        if option >= 0:
            return option
        strength = -strength
    if strength == 1:
        return by_habit()
    is_thinking = 1
    ponder(length, count, strength)
    return -1


def thought() -> int:
    """The option that the search has come to, with the real situation at hand again."""
    global is_thinking, lost
    is_thinking = 0
    load(REAL + STEP * (length - 1) + STATE, 1)
    option = conclude(gather(searcher))
    lost += option < 0
    return by_habit() if option < 0 else option


def take(option: int, count: int) -> None:
    global movers, decisions, is_moot
    movers |= 1 << mover
    if count > 1 and mover < SIDES:
        decisions += 1
        if not is_moot:
            note_uses(count, option)
    is_moot = 0
    seed_for(0)
    step_on(make(option, REAL + STEP * length, 0))


def play(games: int) -> int:
    """Until so many are `played`. Each has a row of RESULTS."""
    while played < games and fuel > 0:
        if is_thinking:
            if think():
                option = thought()
                take(option, gather(mover))
        elif not length:
            seed_for(0)
            start = chance(starts)
            set64(RESULTS + RESULT * played + 16, start)
            step_on(set_up(start, REAL, 0))
        elif ended():
            close(ENDED)
        else:
            seed_for(1)
            count = gather(ANYONE)
            if faulty_move:
                note_faulty_move(REAL, length, length)
            if not count or length > most_moves:
                close(UNFINISHED if count else HALTED if faulty_move else STUCK)
            else:
                option = decide(count)
                if option >= 0:
                    take(option, count)
    return played == games


def retrace(steps: int) -> int:
    """Makes the steps that have been written in the real line. Gives 1 at their end, or 2 if one is not legal."""
    global me
    me = -1
    while length < steps and fuel > 0:
        trade(UNDEFINED, UNDEFINED)
        if not retake(REAL + STEP * length):
            return 2
        arrived()
    return length == steps


def choose(side: int) -> int:
    """Gives 1 once the side's next move is written at DREAM, or 2 if it has none."""
    option = -1
    if not is_thinking:
        count = 0 if ended() else gather(side)
        if not count:
            return 2
        option = decide(count)
    while option < 0 and fuel > 0:
        if think():
            option = thought()
    if option >= 0:
        make(option, DREAM, 0)
    return option >= 0
