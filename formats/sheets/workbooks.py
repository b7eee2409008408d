"""The sheets of an XLSX or ODS workbook."""

import datetime
import io
from itertools import product

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from ...model.source import Place, mistake
from .archives import Spot, broken_cells
from .cells import Cell, Line, Origin, Sheet, check_cell_count, clean


def read_workbook(data: bytes, file: str) -> list[Sheet]:
    broken = broken_cells(data, file)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            names = [each.name for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            sheets = []
            for name in names:
                origin = Origin(file, prefix=f"{name}!" if len(names) > 1 else "")
                sheets.append(
                    Sheet(name, _rows(workbook.get_sheet_by_name(name), broken.get(name, {}), origin), origin)
                )
            return sheets
    except (CalamineError, OverflowError, ValueError) as error:
        raise mistake(f"This workbook cannot be read: {error}.", Place(file), "Save it again.") from None


def _rows(sheet: CalamineSheet, broken: dict[Spot, str], origin: Origin) -> list[Line]:
    values = sheet.to_python(skip_empty_area=False)
    texts = {(r, c): _text(value) for r, row in enumerate(values) for c, value in enumerate(row) if value != ""}
    texts |= broken
    height, width = (max((spot[axis] + 1 for spot in texts), default=0) for axis in (0, 1))
    echoes: dict[Spot, str] = {}
    merged = 0
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        rows, columns = range(top, min(bottom + 1, height)), range(left, min(right + 1, width))
        merged += len(rows) * len(columns)
        check_cell_count(merged, origin.file)
        echoes.update((spot, texts.get((top, left), "")) for spot in product(rows, columns) if spot not in texts)
    texts |= echoes
    return [
        [Cell(texts.get((r, c), ""), r + 1, c, r + 1, origin, (r, c) in echoes) for c in range(width)]
        for r in range(height)
    ]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        text = f"{value:.15g}"
        # A stored number is not in doubt, as the typed "1.200" is.
        return f"{text}0" if text[-4:-3] == "." else text
    if isinstance(value, datetime.timedelta):
        minutes = int(value.total_seconds()) // 60
        return f"{minutes // 60:02}:{minutes % 60:02}:00"
    return clean(str(value))
