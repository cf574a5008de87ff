"""A labelled workbook: the user's own with our columns added, or else a new one."""

import io
import zipfile
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from sentikit._support.progress import tell
from sentikit._support.rows import Block, as_sheet, sheet_rows
from sentikit._support.xlsx import Sheet, Workbook
from sentikit.data.dataset import Dataset
from sentikit.data.guards import parsing
from sentikit.data.table import Format, RawTable
from sentikit.model.answers import Answers
from sentikit.model.rows import answer_columns, as_rows
from sentikit.output.originals import numbers_or_text, typed_columns


def write_workbook(
    path: Path, inputs: Dataset, answers: Answers, *, probabilities: bool = False,
    columns: Sequence[str] = (), sheets: Sequence[Sheet] = (),
) -> None:  # fmt: skip
    """Write `inputs` with their `answers`, then any further `sheets`."""
    table = inputs.table
    from_workbook = table is not None and table.format is Format.WORKBOOK and not columns
    if from_workbook and table is not None and table.contents:
        with parsing(table.name, "a workbook"):
            book, titles = _copy(table, path)
            _add_beside(book, titles, table, answer_columns(answers, table.header, probabilities))
    else:
        if from_workbook:
            tell([f"{path} joins several workbooks, so it keeps only their tables' values."])
        block = as_rows(
            inputs, answers, keep_input=True, probabilities=probabilities, columns=columns,
            own=typed_columns(inputs),
        )  # fmt: skip
        if block.get("id") is inputs.ids:
            block = {**block, "id": numbers_or_text(inputs.ids, points=False)}
        book = Workbook()
        book.add_sheet(as_sheet("Labels", block))
    for sheet in sheets:
        book.add_sheet(sheet)
    book.save(path)


def _copy(table: RawTable, path: Path) -> tuple[Workbook, dict[str, str]]:
    """Copy an xlsx file whole, or else each sheet's values. Also return any changed titles."""
    if table.contents.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(table.contents)) as archive:
            if "xl/workbook.xml" in archive.namelist():
                return Workbook(table.contents), {}
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    old, book = CalamineWorkbook.from_filelike(io.BytesIO(table.contents)), Workbook()
    titles = {}
    for about in old.sheets_metadata:
        rows = old.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
        hidden = about.visible != SheetVisibleEnum.Visible
        titles[about.name] = book.add_sheet(Sheet(about.name, rows, hidden=hidden))
    message = (
        f"{path} has the values of every sheet of {table.name}, but not its formulas, formats, "
        "column widths, merged cells, charts or images. To keep those, save it as .xlsx first."
    )
    tell([message])
    return book, titles


def _add_beside(book: Workbook, titles: dict[str, str], table: RawTable, block: Block) -> None:
    """Put each row of `block` beside the row that it was read from. Blank rows stay blank."""
    answers = sheet_rows(block)
    for sheet in table.shards or [table]:
        assert sheet.sheet is not None and sheet.numbers is not None
        filled = map(any, zip(*sheet.cells, strict=True))
        rows = zip(sheet.numbers, islice(answers, len(sheet)), filled, strict=True)
        placed = {number: cells for number, cells, wanted in rows if wanted}
        title = titles.get(sheet.sheet, sheet.sheet)
        book.add_columns(title, list(block), sheet.header_number, placed)
