"""Games in which every legal move is as likely as any other, counted by what they come to.

A row is how a game stopped, and the subjects if it ended. TRAIL has the last game, in the steps of `playing.py`.
"""

from collections.abc import Callable

from .....executor.compiler.language import clear, give_up, i64, set32, set64
from .....executor.native.library import FACES, MOVE, WORDS, below, faces_rolled, list_moves, load, sample
from .table import copy_words, lodge, roomy

ended: Callable[[], int]
question: Callable[[int], int]

MOVES: int
STEP: int
MOST_MOVES: int
COLUMNS: int
MOST_ROWS: int
STARTS: int
TRAIL: int
LENGTHS: int  # how many games have ended after each number of moves
ROWS: int
ROW_TABLE: int
TIMES: int  # of each row

DONE = 1
NEW_ROW = 2
FAULT = 3
ENDED = 0
STUCK = 1
UNFINISHED = 2

fuel: int
played = 0
moves = -1  # of the game that is under way
length = 0  # of the last game
stop = 0
rows = 0
slots = 1024


def close(how: int) -> int:
    global rows, slots, stop
    stop = how
    row = ROWS + 8 * COLUMNS * rows
    if how:
        clear(row, 8 * COLUMNS)
    set64(row, how)
    if how == ENDED:
        set64(LENGTHS + 8 * length, i64(LENGTHS + 8 * length) + 1)
        if question(row + 8) <= 0:
            give_up()
    number = lodge(ROW_TABLE, slots, ROWS, COLUMNS, rows)
    set64(TIMES + 8 * number, i64(TIMES + 8 * number) + 1)
    if number < rows:
        return 0
    rows += 1
    if rows == MOST_ROWS:
        give_up()
    slots = roomy(ROW_TABLE, slots, ROWS, COLUMNS, rows)
    return NEW_ROW


def tally(games: int, starts: int) -> int:
    """Until so many are `played`, from each of the starts in turn. It also stops after a fault, or a new row."""
    global played, moves, length
    while played < games and fuel > 0:
        if moves < 0:
            load(STARTS + 8 * WORDS * (played % starts), 1)
            moves = 0
        how = ENDED
        if not ended():
            legal = (list_moves(MOVES) - MOVES) // MOVE
            how = UNFINISHED if legal else STUCK
            if legal and moves < MOST_MOVES:
                move = MOVES + MOVE * below(legal)
                how = -1 if sample(move) else FAULT
                copy_words(TRAIL + STEP * moves + 8, move, MOVE // 8)
                copy_words(TRAIL + STEP * moves + 8 + MOVE, FACES, faces_rolled())
                set32(TRAIL + STEP * moves + 4, faces_rolled())
                moves += 1
        if how >= 0:
            played += 1
            length = moves
            moves = -1
            if how == FAULT:
                return FAULT
            if close(how):
                return NEW_ROW
    return DONE if played == games else 0
