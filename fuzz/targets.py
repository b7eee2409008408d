"""What each fuzzer does with some bytes. Anything but a result or a RulebookError is a fault."""

import contextlib
import shutil
import zipfile
from functools import cache
from pathlib import Path

from ruleproof.formats.common.tree import loose_text
from ruleproof.formats.load import load, load_text
from ruleproof.formats.records.positions import read_position
from ruleproof.formats.records.records import read_record
from ruleproof.formats.starting import init
from ruleproof.model.source import RulebookError
from ruleproof.queries.findings.boards import board_findings
from ruleproof.queries.findings.tables import table_findings

SEEDS = Path(__file__).parent / "seeds"
GAME = (SEEDS / "rulebook" / "game.yaml").read_text(encoding="utf-8")
READERS = [
    "tables: {'t[d6]': {file: FILE}}",
    "sets: {S: [A, B, C]}\ntables: {'t[S, d6]': {file: FILE, default: 0, pattern: ['{a} - {value}', '{value}']}}",
    "sets: {S: [A, B, C]}\ntables: {'t[S, S]': {file: FILE, symmetric: true, row_sum: 3, never_falls: true}}",
    "sets: {S: {file: FILE}}\ntables: {'t[S]': {file: FILE, aliases: {}}}",
    "sets: {S: [A, B, C]}\ntables: {'t[S]': {file: FILE, type: S, several: true, none: P}}",
    "lists: {l: {file: FILE, columns: {t: {type: 1..999, several: true}, S: number}}}",
]
SHEETS = ("manifest.csv", "setup.csv", "other.csv")
WISHES = [{}, {}, {"costs": ["Cost"], "gains": ["Attack"]}, {"key": ["Name"]}]
WISHES += [{"kinds": [kind]} for kind in ("list", "grid", "chart", "roll-table", "board")]
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
LINKS = '<Relationships><Relationship Id="a" Type="' + RELATION + '/{}" Target="{}"/></Relationships>'
XLSX = {
    "_rels/.rels": LINKS.format("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": LINKS.format("worksheet", "sheet.xml"),
    "xl/workbook.xml": f'<workbook xmlns:r="{RELATION}"><sheets><sheet name="S" r:id="a"/></sheets></workbook>',
    "xl/sharedStrings.xml": "<sst><si><t>d6</t></si><si><t>Result</t></si></sst>",
    "xl/styles.xml": '<styleSheet><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="46"/></cellXfs></styleSheet>',
}
ODS = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<manifest/>"}


def rulebook(data, folder):
    _read(load, _saved(data, folder / "rulebook.yaml"))


def expression(data, folder):
    written, builder = loose_text(data.decode(errors="ignore"), "--text", folder), _game().source.builder
    for read in (builder.checker.read, builder.blocks.read):
        with contextlib.suppress(RulebookError):
            read(written, {})


def workbook(data, folder):
    """The bytes are a sheet's XML, since changes to a packed file would only break its checksums."""
    parts = ODS | {"content.xml": data} if b"office:" in data else XLSX | {"xl/sheet.xml": data}
    with zipfile.ZipFile(folder / "t.xlsx", "w") as archive:
        for name, contents in parts.items():
            archive.writestr(name, contents)
    _read(load, folder / "t.xlsx")


def table(data, folder):
    name = ("t.csv", "t.txt")[len(data) % 2]
    _read(load, _saved(data, folder / name), die=(None, None, "d6")[len(data) % 3])
    _read(load_text, READERS[len(data) // 2 % len(READERS)].replace("FILE", name), folder=folder)


def sheets(data, folder):
    """Up to three sheets, parted by a line of dashes: checked together, and then as the rulebook that they give."""
    folder = folder / "sheets"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    paths = [_saved(part, folder / name) for name, part in zip(SHEETS, data.split(b"\n---\n"), strict=False)]
    _read(load, folder, **WISHES[len(data) % len(WISHES)])
    try:
        init(folder, sheets=paths)
    except RulebookError:
        return
    load(folder)  # what `init` writes has to load


def map_(data, folder):
    _read(load, _saved(data, folder / "a.map"))
    _read(load_text, ("", "sets: {Space: [A, B, C]}\n")[len(data) % 2] + "board: {file: a.map}", folder=folder)


def _data(suffix):
    def target(data, folder):
        _read(load, _saved(data, folder / f"t{suffix}"))
        _read(load_text, READERS[len(data) % len(READERS)].replace("FILE", f"t{suffix}"), folder=folder)

    return target


def _board(suffix):
    def target(data, folder):
        _read(load, _saved(data, folder / f"a{suffix}"))
        _read(load_text, f"sets: {{Space: [A, B1, C]}}\nboard: {{file: a{suffix}}}", folder=folder)

    return target


def position(data, folder):
    for name in ("position.yaml", "position.csv"):
        with contextlib.suppress(RulebookError):
            read_position(_saved(data, folder / name), _game())


def record(data, folder):
    with contextlib.suppress(RulebookError):
        found = read_record(_saved(data, folder / "record.yaml"))
        found.line(found.start(_game()).rulebook)
        found.target()


TARGETS = {
    each.__name__.rstrip("_"): each for each in (rulebook, expression, table, sheets, workbook, map_, position, record)
}
TARGETS |= {name: _data(f".{name}") for name in ("json", "yaml", "toml")}
TARGETS |= {"graphviz": _board(".dot"), "diplomacy": _board(".map"), "tiled": _board(".tmx")}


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
        for passages in found.passages:
            list(passages())
