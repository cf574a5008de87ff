"""A labelled workbook: the user's own with our columns added, or else a new one."""

import io
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from sentikit._support.progress import tell
from sentikit._support.threads import release_freed_memory
from sentikit._support.types import Block
from sentikit.data.dataset import Dataset
from sentikit.data.formats.xlsx_package import Area, Package
from sentikit.data.guards import parsing
from sentikit.data.schema.roles import added_columns
from sentikit.data.table import Format, RawTable
from sentikit.errors import some
from sentikit.model.answers import Answers, answer_columns, as_rows, with_free_names
from sentikit.output.edited_workbook import EditedWorkbook, free_title
from sentikit.output.new_workbook import Sheet, as_sheet, new_workbook, sheet_rows
from sentikit.output.own_columns import (
    column_fingerprint,
    earlier_columns,
    marked_columns,
    numbers_or_text,
    own_columns,
    typed_cells,
    typed_columns,
)
from sentikit.output.xlsx_columns import SheetTable

_ROWS_TO_JUDGE = 200
_MAIN_COLUMNS = 2  # The label and the confidence, which are our first columns.
_Rows = list[Sequence[Any]]


def write_workbook(
    path: Path,
    inputs: Dataset,
    answers: Answers,
    *,
    probabilities: bool = False,
    extra: Block | None = None,
    sheets: Sequence[Sheet] = (),
) -> None:
    """Write `inputs` with their `answers` and any `extra` columns, then any further `sheets`.

    A later run replaces each of these, unless the user has edited it.
    """
    release_freed_memory()  # Labelling has just ended, and a sheet may be large.
    table, extra = inputs.table, extra or {}
    earlier = earlier_columns(inputs, answers, extra)
    replaced = [table.header[at] for at in earlier] if table else []
    from_workbook = table is not None and table.format is Format.WORKBOOK
    if from_workbook and any("probability_" in name for name in replaced):
        probabilities = True  # Otherwise their columns would be left empty.
    taken = dict(own_columns(inputs, earlier))
    ours = answer_columns(answers, taken, probabilities)
    further = with_free_names(list(extra.items()), [*taken, *ours])
    our_ids = table is not None and "id" in added_columns(table)

    if from_workbook and table is not None and table.contents:
        with parsing(table.name, "a workbook"):
            book = _labelled_copy(path, table, ours | further, replaced)
    else:
        if from_workbook:
            tell([f"{path} joins several workbooks, so it keeps only their tables' values."])
        numbered = replace(inputs, ids=list(numbers_or_text(inputs.ids, points=False)))
        block = as_rows(numbered, answers, keep_input=True, own=typed_columns(inputs, earlier))
        our_ids = our_ids or block.get("id") is numbered.ids
        own = {name: cells for name, cells in block.items() if name not in ours}
        book = EditedWorkbook(new_workbook([as_sheet("Labels", own | ours | further)]))
    for sheet in sheets:
        book.add_sheet(sheet)

    # Record the names of our label and ids, and fingerprints to show whether a column is edited.
    # An earlier run may have written columns that this one leaves alone, such as topics.
    marks = [next(iter(ours)), *(["id"] if our_ids else [])]
    marks += [mark for at, mark in marked_columns(inputs).items() if at not in earlier]
    for name, cells in (*islice(ours.items(), _MAIN_COLUMNS), *further.items()):
        marks.append(column_fingerprint(inputs, name, cells))
    book.mark(marks)
    book.save(path)


def _labelled_copy(
    path: Path, table: RawTable, block: Block, replaced: Collection[str]
) -> EditedWorkbook:
    """Copy the input's workbook, and add `block` to the sheets that were read."""
    book, titles = _open(table, path)
    rows = sheet_rows(block)
    for sheet in table.shards or [table]:
        renamed = replace(sheet, sheet=titles.get(str(sheet.sheet), sheet.sheet))
        _label_sheet(book, renamed, list(block), list(islice(rows, len(sheet))), replaced)
    return book


def _open(table: RawTable, path: Path) -> tuple[EditedWorkbook, dict[str, str]]:
    """Copy an xlsx file whole, or else each sheet's values. Also return any changed titles."""
    if table.contents.startswith(b"PK") and Package(table.contents).sheets():
        return EditedWorkbook(table.contents), {}
    old, titles = CalamineWorkbook.from_filelike(io.BytesIO(table.contents)), {}
    sheets: list[Sheet] = []
    for about in old.sheets_metadata:
        titles[about.name] = free_title(about.name, [sheet.title for sheet in sheets])
        cells = old.get_sheet_by_name(about.name, load_merged_cells=False)
        rows = cells.to_python(skip_empty_area=False)
        hidden = about.visible != SheetVisibleEnum.Visible
        sheets.append(Sheet(titles[about.name], rows, hidden=hidden))
    message = (
        f"{path} has the values of every sheet of {table.name}, but not its formulas, formats, "
        "column widths, merged cells, charts or images. To keep those, save it as .xlsx first."
    )
    tell([message])
    return EditedWorkbook(new_workbook(sheets)), titles


def _label_sheet(
    book: EditedWorkbook, table: RawTable, names: list[str], answers: _Rows, old: Collection[str]
) -> None:
    """Put each answer beside its review. If not all of them fit, add a labelled copy as well.

    `names` head our columns, which replace those named in `old`.
    """
    assert table.numbers is not None and table.sheet is not None
    title, numbers, first = table.sheet, table.numbers, table.first_column
    lengths = [sum(map(len, cells[:_ROWS_TO_JUDGE])) for cells in table.cells]
    text = first + lengths.index(max(lengths))
    top = table.header_number or min(numbers, default=1)
    sheet = SheetTable(book, title, Area(top, text, max(numbers, default=top), text))
    area = sheet.area

    earlier = {name: at for at, name in enumerate(table.header, first) if name in old}
    places = _places(names, {n: at for n, at in earlier.items() if at <= area.right}, sheet)
    filled = [row for row, cells in enumerate(zip(*table.cells, strict=True)) if any(cells)]
    inside = [row for row in filled if area.top <= numbers[row] <= area.bottom]
    order = [names.index(name) if name in names else None for name in places.values()]
    if places:
        cells = {numbers[r]: [at if at is None else answers[r][at] for at in order] for r in inside}
        sheet.write(places, table.header_number, cells)
    missing = [name for name in names if name not in places.values()]
    if not missing and len(inside) == len(filled):
        return

    # Columns outside the table are copied only if they are filled as the table's own are.
    own = [
        (name, typed_cells(cells, points=True))
        for at, (name, cells) in enumerate(zip(table.header, table.cells, strict=True), first)
        if at not in earlier.values()
        and (area.left <= at <= area.right or 2 * sum(map(bool, cells)) > len(filled))
    ]
    rows = ([*(cells[row] for _, cells in own), *answers[row]] for row in filled)
    copy = book.add_sheet(Sheet("Labelled copy", rows, [*(name for name, _ in own), *names]))
    lack = f"has no room for {some(missing)}" if missing else "does not hold every review"
    tell([f"The table on the sheet {title!r} {lack}, so {copy!r} has it with all the answers."])


def _places(names: list[str], old: dict[str, int], sheet: SheetTable) -> dict[int, str]:
    """Give each name its column of an earlier run, or else the next free one, while any is left.

    An earlier column that no name needs keeps its heading, and is emptied.
    """
    places = {at: name for name, at in old.items()}
    spare = [at for name, at in old.items() if name not in names]
    new = [name for name in names if name not in old]
    if len(new) > len(spare) + len(sheet.free_columns):
        new = [name for name in new if name in names[:_MAIN_COLUMNS]]
    return places | dict(zip([*spare, *sheet.free_columns[: len(new)]], new, strict=False))
