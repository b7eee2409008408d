"""What each fuzzer does with some bytes. Anything but a result or a RulebookError is a fault."""

import contextlib
import json
from functools import cache
from pathlib import Path

from ruleproof.formats.load import load, load_text
from ruleproof.formats.positions import read_position
from ruleproof.formats.records import read_record
from ruleproof.model.source import RulebookError
from ruleproof.queries.board_findings import board_findings
from ruleproof.queries.table_findings import table_findings

SEEDS = Path(__file__).parent / "seeds"
GAME = (SEEDS / "rulebook" / "game.yaml").read_text(encoding="utf-8")
READERS = [
    "tables: {'t[d6]': {file: FILE}}",
    "sets: {S: [A, B, C]}\ntables: {'t[S, d6]': {file: FILE, default: 0, pattern: ['{a} - {value}', '{value}']}}",
    "sets: {S: [A, B, C]}\ntables: {'t[S, S]': {file: FILE, symmetric: true, row_sum: 3, never_falls: true}}",
    "sets: {S: {file: FILE}}\ntables: {'t[S]': {file: FILE, aliases: {}}}",
]


def rulebook(data, folder):
    _read(load, _saved(data, folder / "rulebook.yaml"))


def expression(data, folder):
    written = json.dumps(data.decode(errors="ignore"), ensure_ascii=False)
    _read(load_text, GAME.replace("coins > 2", written), folder)
    _read(load_text, GAME.replace("coins += die", written), folder)


def table(data, folder):
    name = ("t.csv", "t.txt")[len(data) % 2]
    _read(load, _saved(data, folder / name), die=(None, None, "d6")[len(data) % 3])
    _read(load_text, READERS[len(data) // 2 % len(READERS)].replace("FILE", name), folder)


def map_(data, folder):
    _read(load, _saved(data, folder / "a.map"))
    _read(load_text, ("", "sets: {Space: [A, B, C]}\n")[len(data) % 2] + "board: {file: a.map}", folder)


def position(data, folder):
    for name in ("position.yaml", "position.csv"):
        with contextlib.suppress(RulebookError):
            read_position(_saved(data, folder / name), _game())


def record(data, folder):
    with contextlib.suppress(RulebookError):
        found = read_record(_saved(data, folder / "record.yaml"))
        found.line(found.start(_game()).rulebook)
        found.target()


TARGETS = {each.__name__.rstrip("_"): each for each in (rulebook, expression, table, map_, position, record)}


@cache
def _game():
    return load_text(GAME)


def _saved(data, path):
    path.write_bytes(data)
    return path


def _read(loader, *arguments, **named):
    with contextlib.suppress(RulebookError):
        found = loader(*arguments, **named)
        list(table_findings(found))
        list(board_findings(found))
