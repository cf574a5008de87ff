"""Guess which column is the label: by its name, then by its contents, or else refuse."""

from collections.abc import Sequence

from sentikit import limits
from sentikit.data import names
from sentikit.data.names import LABEL, RATING, WEAK_LABEL, name_key, words
from sentikit.data.schema.profiles import Profile, ambiguous
from sentikit.data.table import RawTable


def guess_label(
    table: RawTable, columns: Sequence[Profile], beside_text: bool, one_class: bool = False
) -> int | None:
    """Return the position of the label among `columns`, or None if there seems to be none.

    A column with one value must be named like a label, unless `one_class` is set, as for test data.
    """
    filled = [column for column in columns if column.filled]
    varying = [column for column in filled if not column.constant]
    named = _named_as_label(varying) or _named_as_label(filled) or _named_as_label(columns)
    if beside_text:
        found = named or _label_for_texts(varying) or _label_for_texts(filled if one_class else [])
    else:
        found = named or _label_for_features(filled if one_class else varying)
    if len(found) == 2 and _same_classes(table, *found):  # As `label` and `label_text` are.
        found = [min(found, key=lambda column: column.numeric)]
    if len(found) > 1:
        raise ambiguous(table, "label", found)
    return found[0].position if found else None


def _named_as_label(columns: Sequence[Profile]) -> list[Profile]:
    return [column for column in columns if name_key(column.name) in LABEL]


def _ending_in(endings: frozenset[str], columns: Sequence[Profile]) -> list[Profile]:
    return [column for column in columns if endings.intersection(words(column.name)[-1:])]


def _label_for_texts(columns: Sequence[Profile]) -> list[Profile]:
    """Prefer a name such as `airline_sentiment`, then one such as `stars`, then a question."""
    classes = [column for column in columns if column.could_be_label]
    listed = [column for column in columns if column.lists]
    weak = [
        c for c in _ending_in(WEAK_LABEL, columns) if c.numeric or c in classes or len(columns) == 1
    ]
    weak = [column for column in weak if not names.is_detail_name(column.name)] or weak
    rated = [column for column in classes if RATING.intersection(words(column.name))]
    asked = [column for column in classes if names.is_question(column.name)]
    others = [c for c in columns if c.could_be_feature and not c.dates]  # Scores, or lists.
    return (
        _ending_in(LABEL, classes + listed)
        or _overall(weak)
        or _overall(rated)
        or _ending_in(WEAK_LABEL, listed)
        or asked
        or classes
        or (others if len(others) == 1 else [])
    )


def _overall(columns: list[Profile]) -> list[Profile]:
    """Of several ratings, prefer `Rating` or `Overall rating` to `Food rating`."""
    if not all(RATING.intersection(words(column.name)) for column in columns):
        return columns
    general = RATING | {"overall", "review"}
    return [column for column in columns if general.issuperset(words(column.name))] or columns


def _label_for_features(columns: Sequence[Profile]) -> list[Profile]:
    """By convention the label is the only column of words, or else the last or the first."""
    classes = [column for column in columns if column.could_be_label]
    hinted = _ending_in(LABEL, classes)
    weak = [c for c in _ending_in(WEAK_LABEL, classes) if c in (columns[0], columns[-1])]
    if weak or len(columns) < 2:
        return weak
    worded = [column for column in columns if not column.numeric]
    if len(worded) == 1 and worded[0].could_be_feature and worded[0] not in classes:
        classes = [*classes, *worded]  # In a tiny table, each class may occur only once.
    worded = [column for column in classes if not column.numeric]
    varying = [column for column in classes if column.distinct > 1 or not column.numeric]
    first, last = ([column] if column in varying else [] for column in (columns[0], columns[-1]))
    if last and (last[0] in worded or last[0] in hinted):
        return last
    if len(worded) == 1:  # It is ambiguous if the last column has only two or three values.
        return worded + [column for column in last if column.distinct <= 3 < column.filled / 4]
    if first and last and len(varying) == 2 < len(columns):
        return first + last
    return last or hinted or first or worded


def repeats_label(table: RawTable, column: Profile, label: Profile) -> bool:
    """Whether a column is the label under another name, as `species` is beside `target`."""
    named = not (LABEL | WEAK_LABEL).isdisjoint(words(column.name))
    return (
        named and len(table) >= limits.ROWS_TO_JUDGE_LABELS and _same_classes(table, column, label)
    )


def _same_classes(table: RawTable, one: Profile, other: Profile) -> bool:
    pairs = set(zip(table.cells[one.position], table.cells[other.position], strict=True))
    return len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs}) < len(table)
