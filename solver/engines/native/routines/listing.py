"""Breadth-first search, which writes the graph of `nodes.py`."""

from collections.abc import Callable

from .....executor.compiler.language import clear, give_up, i32, i64, set8, set32, set64, u32
from .....executor.native.library import (
    FAULTY,
    IS_WIDE,
    MOVE,
    OUTCOME,
    OUTCOMES,
    WORDS,
    follow,
    list_moves,
    load,
    save,
    share_key,
    was_shareable,
)
from .nodes import (
    BARRED,
    CHANCE,
    EDGES,
    ENDED,
    FIRST_EDGES,
    HALTED,
    MOVERS,
    NO_MOVER,
    SEVERAL,
    SHARED,
    STATES,
    STUCK,
    WEIGHTS,
    found,
    intern_hashed,
    look_ahead,
)
from .table import STIRRING, is_same, lodge, roomy

ended: Callable[[], int]

MOVES: int
LEVELS: int
PLAN: int
MOST_PLANNED: int
MOST_EDGES: int  # of situations; those of shared moves follow
ALL_EDGES: int
MOST_WEIGHTS: int
RECENT: int  # where each target of the move at hand was last put
RECENT_WEIGHTS: int
KEY_WORDS: int
MOST_KEYS: int
KEYS: int
KEY_TABLE: int
KEY_TARGETS: int

BATCH = 64  # outcomes that are looked up together

fuel: int
made = 0  # where the outcomes in hand end
planned = 0
expanded = 0
levels = 0
keeps_edges = 0
edges = 0
shared = 0
shared_edges = 0
weights = 1
keys = 0
key_slots = 1024
heaviest = 1
is_full = 0
has_decisions = 0
first_stuck = -1
last_dead_end = -1


def start_again_with_edges() -> None:
    global expanded, keeps_edges, keys, key_slots
    expanded = 0
    keeps_edges = 1
    keys = 0
    key_slots = 1024
    clear(KEY_TABLE, 4 * key_slots)


def stop_if(is_short: int) -> None:
    global is_full
    if is_short:
        is_full = 1
        give_up()


def put_move(start: int, end: int, parent: int, edge: int, limit: int) -> int:
    """Writes the move that has those outcomes, and gives the next free edge. Equal targets are mostly merged."""
    global weights, heaviest
    outcomes = (end - start) // OUTCOME
    stop_if(edge + outcomes >= limit or weights + outcomes + 2 >= MOST_WEIGHTS)
    row = WEIGHTS + 8 * weights
    targets = 0
    total = 0
    mixed = 0
    for at in range(outcomes):
        outcome = start + OUTCOME * at
        weight = i64(outcome)
        target = intern_hashed(outcome + 16, i64(outcome + 8), parent) + 1 if weight > 0 else 0
        weight = -weight if weight < 0 else weight
        total += weight
        place = u32(RECENT + 4 * (target & 4095))
        if place < targets and u32(EDGES + 4 * (edge + 1 + place)) == target:
            set64(row + 16 + 8 * place, i64(row + 16 + 8 * place) + weight)
        else:
            set32(RECENT + 4 * (target & 4095), targets)
            set32(EDGES + 4 * (edge + 1 + targets), target)
            set64(row + 16 + 8 * targets, weight)
            targets += 1
            place = targets - 1
        mixed = (mixed + weight + (place << 32)) * STIRRING
    if targets == 1:
        set32(EDGES + 4 * edge, u32(EDGES + 4 * edge + 4))
        return edge + 1
    heaviest = total if total > heaviest else heaviest
    set64(row, targets)
    set64(row + 8, total)
    slot = RECENT_WEIGHTS + 4 * (mixed >> 48)
    if not is_same(WEIGHTS + 8 * u32(slot), row, targets + 2):
        set32(slot, weights)
        weights += targets + 2
    set32(EDGES + 4 * edge, CHANCE + u32(slot))
    return edge + 1 + targets


def intern_all(start: int, end: int, parent: int) -> None:
    for at in range((end - start) // OUTCOME):
        if i64(start + OUTCOME * at) > 0:
            intern_hashed(start + OUTCOME * at + 16, i64(start + OUTCOME * at + 8), parent)


def shared_target(move: int, situation: int) -> int:
    """The move's key has just been written. Gives 0 if it is not shareable."""
    global keys, key_slots, shared, shared_edges
    key = lodge(KEY_TABLE, key_slots, KEYS, KEY_WORDS, keys)
    if key == keys:
        keys += 1
        key_slots = roomy(KEY_TABLE, key_slots, KEYS, KEY_WORDS, keys)
        end = follow(move, made)
        set32(KEY_TARGETS + 4 * key, (SHARED + shared + 1) * was_shareable())
        if was_shareable():
            look_ahead(made, end, OUTCOME)
            if keeps_edges:
                set32(FIRST_EDGES + 4 * (SHARED + shared), MOST_EDGES + shared_edges)
                shared_edges = put_move(made, end, situation, MOST_EDGES + shared_edges, ALL_EDGES) - MOST_EDGES
                shared += 1
                set32(FIRST_EDGES + 4 * (SHARED + shared), MOST_EDGES + shared_edges)
            else:
                intern_all(made, end, situation)
    return u32(KEY_TARGETS + 4 * key)


def plan(situation: int) -> None:
    """Makes its outcomes, after those in hand. PLAN gets its mover and the number of its moves, and for each move
    where its outcomes end, or else the word that stands for it, negated."""
    global has_decisions, made, planned
    load(STATES + 8 * WORDS * situation, situation + 1)
    mover = ENDED
    moves = 0
    if not ended():
        moves = (list_moves(MOVES) - MOVES) // MOVE
        mover = 0 if moves else STUCK
        has_decisions |= moves > 1
        if moves > MOST_PLANNED:
            give_up()
        save()
    for at in range(moves):
        by = i32(MOVES + MOVE * at + 4)
        word = BARRED
        if by != FAULTY:
            if not by:
                mover |= NO_MOVER
            elif mover & ENDED != by:
                mover = mover & NO_MOVER | (SEVERAL if mover & ENDED else by)
            word = 0
            is_wide = i32(IS_WIDE + 4 * i32(MOVES + MOVE * at)) and keys < MOST_KEYS
            if is_wide and share_key(MOVES + MOVE * at, KEYS + 8 * KEY_WORDS * keys):
                word = shared_target(MOVES + MOVE * at, situation)
            if not word:
                made = follow(MOVES + MOVE * at, made)
        set64(planned + 8 + 8 * at, -word if word else made)
    set32(planned, mover if mover else HALTED)
    set32(planned + 4, moves)
    planned += 8 + 8 * moves


def carry_out(first: int) -> None:
    """Looks up the outcomes of the situations that are planned, from that one on."""
    global edges, first_stuck, last_dead_end, made, planned
    look_ahead(OUTCOMES, made, OUTCOME)
    start = OUTCOMES
    entry = PLAN
    situation = first
    while entry < planned:
        moves = u32(entry + 4)
        stop_if(edges + moves >= MOST_EDGES)
        for at in range(moves):
            end = i64(entry + 8 + 8 * at)
            word = -end
            if end == start + OUTCOME:
                word = intern_hashed(start + 16, i64(start + 8), situation) + 1 if i64(start) > 0 else 0
            elif end > 0 and keeps_edges:
                edges = put_move(start, end, situation, edges, MOST_EDGES - moves)
            elif end > 0:
                intern_all(start, end, situation)
            if word >= 0 and keeps_edges:
                set32(EDGES + 4 * edges, word)
                edges += 1
            start = end if end > 0 else start
        if not moves:
            last_dead_end = situation
            first_stuck = situation if u32(entry) == STUCK and first_stuck < 0 else first_stuck
        if keeps_edges:
            set8(MOVERS + situation, u32(entry))
            set32(FIRST_EDGES + 4 * situation + 4, edges)
        situation += 1
        entry += 8 + 8 * moves
    made = OUTCOMES
    planned = PLAN


def retrace(situation: int) -> int:
    """Where no edges are kept, writes those of one situation from 0 on, and gives their end. Nothing is shared."""
    global keeps_edges, edges, keys
    kept = keys
    keys = MOST_KEYS
    keeps_edges = 1
    plan(situation)
    carry_out(situation)
    end = edges
    keys = kept
    keeps_edges = 0
    edges = 0
    return end


def explore() -> int:
    """LEVELS gets the number of situations that need no more than 0, 1, 2... moves."""
    global expanded, levels, made, planned
    if not levels:
        set32(LEVELS, found())
        levels = 1
        made = OUTCOMES
        planned = PLAN
    while expanded < found() and fuel > 0:
        level_end = u32(LEVELS + 4 * levels - 4)
        last = expanded
        while last < level_end and made < OUTCOMES + OUTCOME * BATCH and planned < PLAN + 16 * BATCH:
            plan(last)
            last += 1
        carry_out(expanded)
        expanded = last
        if expanded == level_end:
            set32(LEVELS + 4 * levels, found())
            levels += 1
    return expanded == found()
