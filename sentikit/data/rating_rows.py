"""Turn a table with a row for each rating, as annotation tools export, into one for each item."""

from dataclasses import replace

from sentikit.data.cells import Cells
from sentikit.data.guards import check_cells
from sentikit.data.names import LABEL, TEXT, WEAK_LABEL, is_id_name, words
from sentikit.data.options import Reading
from sentikit.data.schema.roles import find_column
from sentikit.data.table import RawTable
from sentikit.errors import InputError, some

RATER = {
    "rater", "annotator", "coder", "judge", "worker", "labeller", "labeler", "student", "person",
    "participant", "reviewer", "user", "marker", "grader", "respondent",
}  # fmt: skip
ITEM = TEXT | {"item", "subject", "unit", "task", "question", "q", "essay", "doc"}


def widen(table: RawTable, reading: Reading) -> RawTable | None:
    """Return a column of items, then one for each rater; None if no column names the raters."""
    ignored = {find_column(name, table) for name in reading.ignore_columns}
    names = {at: set(words(name)) for at, name in enumerate(table.header) if at not in ignored}
    repeating = [at for at in names if len(set(table.cells[at])) < len(table)]
    raters = [at for at in repeating if len(names[at] - {"id", "name"}) == 1 and names[at] & RATER]
    if len(raters) != 1 or len(names) < 3:
        return None
    others = [at for at in repeating if at != raters[0]]
    items = [at for at in others if is_id_name(table.header[at]) or names[at] <= ITEM]
    if reading.id_column is not None:
        items = [at for at in others if at == find_column(reading.id_column, table)]
    elif not items and len(names) == 3:
        items = [at for at in others if not names[at] & (LABEL | WEAK_LABEL)][:1]
    if not items:
        return None
    rest = [at for at in names if at != raters[0] and at not in items]
    labels = [find_column(name, table) for name in reading.feature_columns]
    labels = labels or [at for at in rest if names[at] & (LABEL | WEAK_LABEL)] or rest
    if len(labels) != 1:
        raise InputError(
            f"{table.name} has a row for each rating, but no clear column of labels.",
            fix="Name that one column with --feature-column.",
        )
    return _pivot(table, items[0], raters[0], labels[0])


def _pivot(table: RawTable, item: int, rater: int, label: int) -> RawTable:
    items, raters = (list(map(str.strip, table.cells[at])) for at in (item, rater))
    given: dict[tuple[str, str], str] = {}
    for row, pair in enumerate(zip(items, raters, strict=True)):
        if pair in given or not all(pair):
            fault = f"{some(pair[1:])} rates {some(pair[:1])} again" if all(pair) else ""
            raise InputError(
                f"{table.where(row)}: {fault or 'the item or the rater is blank'}.",
                fix="Give each rater one row for an item. --id-column names the items' column.",
            )
        given[pair] = table.cells[label][row]
    items, raters = list(dict.fromkeys(items)), list(dict.fromkeys(raters))
    check_cells(len(items), len(raters), table.name)
    cells: list[Cells] = [items, *([given.get((i, r), "") for i in items] for r in raters)]
    item_name, rater_name, label_name = map(table.column_name, (item, rater, label))
    note = (
        f"Read a rating from each row: the item in {item_name!r}, the rater in {rater_name!r} "
        f"and the label in {label_name!r}."
    )
    return replace(table, header=[item_name, *raters], cells=cells, notes=[*table.notes, note])
