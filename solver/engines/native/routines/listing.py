"""Breadth-first search, which writes the graph of `nodes.py`."""

from collections.abc import Callable

from .....executor.compiler.language import clear, give_up, i32, i64, set8, set32, set64, u32
from .....executor.native.library import (
    FAULTY,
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
    intern,
)
from .table import hashed, is_same, lodge, roomy

ended: Callable[[], int]

MOVES: int
LEVELS: int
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

fuel: int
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


def target_of(outcome: int) -> int:
    return intern(outcome + 16, expanded) + 1 if i64(outcome) > 0 else 0


def put_move(end: int, edge: int, limit: int) -> int:
    """Writes the move whose outcomes end there, and gives the next free edge. Equal targets are mostly merged."""
    global weights, heaviest
    outcomes = (end - OUTCOMES) // OUTCOME
    stop_if(edge + outcomes >= limit or weights + outcomes + 2 >= MOST_WEIGHTS)
    row = WEIGHTS + 8 * weights
    targets = 0
    total = 0
    for at in range(outcomes):
        target = target_of(OUTCOMES + OUTCOME * at)
        weight = i64(OUTCOMES + OUTCOME * at)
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
    if targets == 1:
        set32(EDGES + 4 * edge, u32(EDGES + 4 * edge + 4))
        return edge + 1
    heaviest = total if total > heaviest else heaviest
    set64(row, targets)
    set64(row + 8, total)
    slot = RECENT_WEIGHTS + 4 * (hashed(row, targets + 2) & 65535)
    if not is_same(WEIGHTS + 8 * u32(slot), row, targets + 2):
        set32(slot, weights)
        weights += targets + 2
    set32(EDGES + 4 * edge, CHANCE + u32(slot))
    return edge + 1 + targets


def put(word: int) -> None:
    global edges
    if keeps_edges:
        stop_if(edges + 1 >= MOST_EDGES)
        set32(EDGES + 4 * edges, word)
        edges += 1


def take(end: int) -> None:
    global edges
    if end == OUTCOMES + OUTCOME:
        put(target_of(OUTCOMES))
    elif keeps_edges:
        edges = put_move(end, edges, MOST_EDGES)
    else:
        for at in range((end - OUTCOMES) // OUTCOME):
            target_of(OUTCOMES + OUTCOME * at)


def take_shared(move: int) -> None:
    """The move's key has just been written. One that turns out not to be shareable keeps the target 0."""
    global keys, key_slots, shared, shared_edges
    key = lodge(KEY_TABLE, key_slots, KEYS, KEY_WORDS, keys)
    if key == keys:
        keys += 1
        key_slots = roomy(KEY_TABLE, key_slots, KEYS, KEY_WORDS, keys)
        set32(KEY_TARGETS + 4 * key, 0)
        end = follow(move, OUTCOMES)
        if was_shareable():
            set32(KEY_TARGETS + 4 * key, SHARED + shared + 1)
        if not (keeps_edges and was_shareable()):
            take(end)
            return
        set32(FIRST_EDGES + 4 * (SHARED + shared), MOST_EDGES + shared_edges)
        shared_edges = put_move(end, MOST_EDGES + shared_edges, ALL_EDGES) - MOST_EDGES
        shared += 1
        set32(FIRST_EDGES + 4 * (SHARED + shared), MOST_EDGES + shared_edges)
    if u32(KEY_TARGETS + 4 * key):
        put(u32(KEY_TARGETS + 4 * key))
    else:
        take(follow(move, OUTCOMES))


def expand() -> int:
    """Gives what goes in MOVERS."""
    global has_decisions
    end = list_moves(MOVES)
    if end == MOVES:
        return STUCK
    has_decisions |= end > MOVES + MOVE
    save()
    mover = 0
    move = MOVES
    while move < end:
        by = i32(move + 4)
        if by == FAULTY:
            put(BARRED)
        else:
            if not by:
                mover |= NO_MOVER
            elif mover & ENDED != by:
                mover = mover & NO_MOVER | (SEVERAL if mover & ENDED else by)
            if keys < MOST_KEYS and share_key(move, KEYS + 8 * KEY_WORDS * keys):
                take_shared(move)
            else:
                take(follow(move, OUTCOMES))
        move += MOVE
    return mover if mover else HALTED


def retrace(situation: int) -> int:
    """Where no edges are kept, writes those of one situation from 0 on, and gives their end. Nothing is shared."""
    global keeps_edges, edges, keys
    kept = keys
    keys = MOST_KEYS
    keeps_edges = 1
    load(STATES + 8 * WORDS * situation, situation + 1)
    if not ended():
        expand()
    end = edges
    keys = kept
    keeps_edges = 0
    edges = 0
    return end


def explore() -> int:
    """LEVELS gets the number of situations that need no more than 0, 1, 2... moves."""
    global expanded, first_stuck, last_dead_end, levels
    if not levels:
        set32(LEVELS, found())
        levels = 1
    while expanded < found() and fuel > 0:
        load(STATES + 8 * WORDS * expanded, expanded + 1)
        mover = ENDED if ended() else expand()
        if mover & ENDED >= STUCK:
            last_dead_end = expanded
            first_stuck = expanded if mover == STUCK and first_stuck < 0 else first_stuck
        expanded += 1
        if keeps_edges:
            set8(MOVERS + expanded - 1, mover)
            set32(FIRST_EDGES + 4 * expanded, edges)
        if expanded == u32(LEVELS + 4 * levels - 4):
            set32(LEVELS + 4 * levels, found())
            levels += 1
    return expanded == found()
