"""Guess the text column and the label column: by name, then by contents, or else refuse."""

from collections.abc import Sequence

from sentikit import limits
from sentikit.data.names import LABEL, TEXT, WEAK_LABEL, name_key, words
from sentikit.data.schema.profiles import Profile
from sentikit.data.table import RawTable
from sentikit.errors import InputError, some

_CLEARLY_LONGER = 2  # As a review is than its title.
_SENTENCE_WORDS = 5


def guess_text(
    table: RawTable, columns: Sequence[Profile], labelled: bool, needed: bool = False
) -> int | None:
    """Return the position of the text among `columns`, or None for a table of features."""
    worded = [column for column in columns if not column.numeric]
    filled = [column for column in worded if column.filled and name_key(column.name) not in LABEL]
    numeric = len(columns) - len(worded)
    named = [column for column in worded if name_key(column.name) in TEXT]
    named = [column for column in named if column.filled or not filled or len(named) == 1]
    declared = [column for column in filled if table.kinds.get(column.name) == "text"]
    # Beside several numbers, a column of short phrases is one more feature.
    shortest = _SENTENCE_WORDS if numeric > 2 and not needed else 0
    prose = [column for column in filled if column.is_prose and column.length >= shortest]
    if prose and len(table) >= limits.ROWS_TO_JUDGE_LABELS:  # `content` may hold "news" or "blog".
        named = [column for column in named if column.is_prose or not column.could_be_label]
    hinted = [column for column in prose if TEXT.intersection(words(column.name))]
    found = named or hinted or declared or prose
    if not found and (needed or sum(bool(column.filled) for column in columns) <= 2 - labelled):
        # One-word texts, with nothing beside them but a label.
        found = [column for column in filled if column.varied or column.length > 1 or needed]
        found = [column for column in found if not column.could_be_label] or found
    found = sorted(found, key=lambda column: -column.length)
    if len(found) > 1 and found[0].length < _CLEARLY_LONGER * found[1].length:
        raise _ambiguous(table, "text", found)
    if needed and not found:
        raise InputError(
            f"{table.name} has no column of texts among {some(table.header)}.",
            fix="Name it with --text-column, or use --lines for one text a line.",
        )
    return found[0].position if found else None


def guess_label(table: RawTable, columns: Sequence[Profile], beside_text: bool) -> int | None:
    """Return the position of the label among `columns`, or None if there seems to be none."""
    named = [column for column in columns if name_key(column.name) in LABEL]
    columns = [column for column in columns if column.filled]
    classes = [column for column in columns if column.could_be_label]
    hinted = [column for column in classes if LABEL.intersection(words(column.name)[-1:])]
    weak = [
        column
        for column in (columns if beside_text else classes)
        if WEAK_LABEL.intersection(words(column.name)[-1:])
        and (beside_text or column is columns[0] or column is columns[-1])
        and (column.numeric or column.could_be_label or len(columns) == 1)
    ]
    named = [column for column in named if column.filled] or named
    found = named or (hinted if beside_text else []) or weak
    if not found:
        varying = [column for column in classes if column.distinct > 1]
        if beside_text:
            others = [c for c in columns if c.could_be_feature]  # Scores, or lists such as 4,27.
            found = varying or classes or (others if len(others) == 1 else [])
        else:
            found = _among_features(columns, classes, hinted)
    if len(found) == 2 and _same_classes(table, *found):  # As `label` and `label_text` are.
        found = [min(found, key=lambda column: column.numeric)]
    if len(found) > 1:
        raise _ambiguous(table, "label", found)
    return found[0].position if found else None


def _among_features(
    columns: Sequence[Profile], classes: list[Profile], hinted: list[Profile]
) -> list[Profile]:
    """By custom the label is the only column of words, or else the last or the first."""
    if len(columns) < 2:
        return []
    worded = [column for column in columns if not column.numeric]
    if len(worded) == 1 and worded[0].could_be_feature and worded[0] not in classes:
        classes = [*classes, *worded]  # In a tiny table, no class may come twice.
    worded = [column for column in classes if not column.numeric]
    varying = [column for column in classes if column.distinct > 1 or not column.numeric]
    first, last = ([column] if column in varying else [] for column in (columns[0], columns[-1]))
    if last and (last[0] in worded or last[0] in hinted):
        return last
    if len(worded) == 1:  # Beside a last column of two or three values, it may be a category.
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


def _ambiguous(table: RawTable, role: str, columns: Sequence[Profile]) -> InputError:
    return InputError(
        f"In {table.name}, the {role} could be any of {some(c.name for c in columns)}.",
        fix=f"Choose one with --{role}-column, by its name or its position from 1.",
    )
