"""Any spreadsheet or text table as sheets of cells. Only data is told by its name, and the rest from the contents."""

from pathlib import PurePath

from ...model.source import Place, mistake
from ..common.encodings import decode
from .cells import Sheet
from .delimited import read_delimited
from .pipes import is_drawn, read_drawn
from .spaced import read_spaced

DATA_SUFFIXES = (".json", ".jsonl", ".yaml", ".yml", ".toml")
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", _OLD_WORKBOOK))


def is_data_file(file: str) -> bool:
    return PurePath(file).suffix.lower() in DATA_SUFFIXES


def read_sheets(data: bytes, file: str) -> list[Sheet]:
    if is_data_file(file):
        from .data_sheets import data_sheets

        return data_sheets(data, file)
    if data.startswith(_OLD_WORKBOOK):
        message = "This workbook is in Excel's old format, or has a password."
        raise mistake(message, Place(file), "Save it as XLSX, ODS or CSV, without a password.")
    if is_workbook(data):
        from .workbooks import read_workbook

        return read_workbook(data, file)
    text = decode(data, file)
    if not text.strip():
        raise mistake("This file is empty.", Place(file))
    suffix = PurePath(file).suffix.lower()
    if suffix in (".md", ".markdown") or is_drawn(text):
        return read_drawn(text, file)
    spaced = None if suffix in (".csv", ".tsv") else read_spaced(text, file)
    return [spaced or read_delimited(text, file)]
