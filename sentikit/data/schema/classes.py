"""Turn label cells into classes: one spelling for each, merged and dropped as asked."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sentikit import limits
from sentikit._support.display import counted
from sentikit.data.cells import as_cell, as_number, as_rating, is_missing
from sentikit.data.labels import in_class_order, is_list, label_key, spellings, split_labels
from sentikit.data.options import Reading
from sentikit.errors import InputError, some

_HALF_STARS = re.compile(r"\d,5")


class NothingToRelabelError(InputError):
    """No rule of --relabel covers any label of the data."""


@dataclass(frozen=True)
class Classes:
    """What each distinct cell means. A cell in neither `labels` nor `dropped` is unlabelled."""

    labels: dict[str, str | tuple[str, ...]]
    dropped: set[str]
    notes: list[str]


def find_classes(counts: Mapping[str, int], reading: Reading, source: str) -> Classes:
    """Read the label cells of `source`, given how often each occurs."""
    items, several = _split_cells([cell for cell in counts if label_key(cell)], reading)
    renamed, notes = _relabel({item for each in items.values() for item in each}, reading, source)
    missing = _missing_ratings(set(renamed.values()))
    items = {c: each for c, each in items.items() if several or renamed[each[0]] not in missing}

    typed: Counter[str] = Counter()
    for cell, each in items.items():
        for item in each:
            typed[renamed[item]] += counts[cell]
    del typed[""]
    spelling, changes = spellings(typed)
    labels: dict[str, str | tuple[str, ...]] = {}
    for cell, each in items.items():
        kept = [spelling[renamed[item]] for item in each if renamed[item]]
        if kept or not each:
            labels[cell] = tuple(in_class_order(kept)) if several else kept[0]

    dropped = set(items) - set(labels)
    if dropped:
        rows = sum(counts[cell] for cell in dropped)
        notes.append(
            f"--relabel dropped {counted(rows, 'row')}, labelled {some(sorted(dropped), 5)}."
        )
    names = set(spelling.values())
    _check_limits(len(names), 0 if several else sum(counts[cell] for cell in labels), source)
    if not several:
        _refuse_unsplit_lists(names, source)
        notes += _note_words_among_numbers(names)
    return Classes(labels, dropped, changes + notes)


def _split_cells(cells: list[str], reading: Reading) -> tuple[dict[str, list[str]], bool]:
    """Return the labels in each cell, and whether an instance may have several."""
    separator, lists = reading.label_separator, list(filter(is_list, cells))
    # Label Studio writes a JSON list only in the cells that have several labels.
    listed = 2 * len(lists) > len(cells) or any(cell.startswith('["') for cell in lists)
    if separator is None and not listed:
        return {cell: [cell] for cell in cells}, False
    items = {cell: split_labels(cell, separator) for cell in cells}
    if separator is not None or _is_multilabel(items.values()):
        return items, True
    # A labelling tool writes an empty list for a text that nobody has labelled.
    return {cell: each for cell, each in items.items() if each}, False


def _missing_ratings(labels: set[str]) -> set[str]:
    """Return the labels such as "N/A", if all the others are numbers. "None" may be a class."""
    missing = {label for label in labels if label and is_missing(label) and label.lower() != "none"}
    rest = labels - missing - {""}
    return missing if len(rest) > 1 and None not in map(as_rating, rest) else set()


def _is_multilabel(lists: Collection[list[str]]) -> bool:
    """Whether some list has several labels, or each list is either empty or one same label."""
    return any(len(each) > 1 for each in lists) or (
        not all(lists) and len({label for each in lists for label in each}) == 1
    )


def _relabel(labels: set[str], reading: Reading, source: str) -> tuple[dict[str, str], list[str]]:
    """Give each label its new name, by the first rule that covers it."""
    rules = relabel_rules(reading)
    used = {label: next((old for old in rules if _covers(old, label)), None) for label in labels}
    renamed = {label: label if old is None else rules[old] for label, old in used.items()}
    if not (unused := [old for old in rules if old not in used.values()]):
        return renamed, []
    problem = f"{source} has no label {some(unused)} to relabel."
    if labels and len(unused) == len(rules) and reading.like is None:
        raise NothingToRelabelError(
            problem,
            fix=f"Choose from {some(in_class_order(labels))}. Give each rule its own --relabel, "
            "and write a range as in 1..2=neg.",
        )
    return renamed, [problem]


def relabel_rules(reading: Reading) -> dict[str, str]:
    """Return --relabel as {old: new}, in the order in which the rules apply."""
    given = reading.relabel or ()
    given = [given] if isinstance(given, str) else given
    rules: dict[str, str] = {}
    for old, new in given.items() if isinstance(given, Mapping) else map(_split_rule, given):
        rules.setdefault(as_cell(old), as_cell(new).strip())
        if (ends := _range(as_cell(old))) and ends[0] > ends[1]:
            fix = f"Write {ends[1]:g}..{ends[0]:g}."
            raise InputError(f"The range {old} is empty.", fix=fix)
    return rules


def _split_rule(typed: str) -> tuple[str, str]:
    old, _, new = str(typed).rpartition("=")
    if not old.strip():
        raise InputError(
            f"--relabel cannot be {typed!r}.",
            fix="Write OLD=NEW, such as good=pos or 1..4=neg; or 3= to drop those rows.",
        )
    return old, new


def _range(old: str) -> tuple[float, float] | None:
    """Return the ends of a range such as 1..2 or 4.., or None if `old` is no range."""
    start, dots, end = old.strip().partition("..")
    low, high = as_number(start) if start else -math.inf, as_number(end) if end else math.inf
    return None if not dots or low is None or high is None else (low, high)


def _covers(old: str, label: str) -> bool:
    value = as_rating(label)
    if ends := _range(old):
        return value is not None and ends[0] <= value <= ends[1]
    worded = value is not None and as_number(label) is None  # As in "3.0 out of 5 stars".
    return label_key(label) == label_key(old) or (worded and value == as_number(old))


def _check_limits(classes: int, rows: int, source: str) -> None:
    if rows >= limits.ROWS_TO_JUDGE_LABELS and 2 * classes > rows:
        problem = f"{classes:,} labels in {rows:,} rows, past the limit of one for every two rows"
    elif classes > limits.CLASSES:
        problem = f"{classes:,} labels, past the limit of {limits.CLASSES:,} classes"
    else:
        return
    raise InputError(
        f"{source} has {problem}.",
        fix="Choose another --label-column, group scores with --relabel 1..4=neg, "
        "or split lists with --label-separator.",
    )


def _refuse_unsplit_lists(names: set[str], source: str) -> None:
    """Refuse a label such as "joy,love", if its parts are labels too. "4,5" may be half stars."""
    for name in sorted(names):
        mark = re.search("[,;|#]", name)
        parts = split_labels(name, mark[0]) if mark and not _HALF_STARS.fullmatch(name) else []
        if mark and len(parts) > 1 and names.issuperset(parts):
            raise InputError(
                f"{source} has the label {name[:60]!r}, which may be one class or several.",
                fix=f"If several, use --label-separator '{mark[0]}'. If one, --relabel it.",
            )


def _note_words_among_numbers(names: set[str]) -> list[str]:
    worded = sorted(name for name in names if as_rating(name) is None)
    if worded and 2 * len(worded) < len(names):
        return [f"The labels are numbers, except {some(worded, 5)}. --relabel OLD= drops a label."]
    return []
