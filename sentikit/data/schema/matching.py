"""Give data the feature columns of a model, or of the training part."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sentikit._columns import Column
from sentikit.data.dataset import Dataset, Unlabelled
from sentikit.data.names import name_key
from sentikit.data.schema.guessing import guess_label, guess_text
from sentikit.data.schema.profiles import Profile
from sentikit.data.table import RawTable
from sentikit.errors import InputError, some


def match_columns(
    table: RawTable,
    like: Sequence[Column],
    free: list[Profile],
    text: int | None,
    label: int | None,
) -> tuple[list[int], list[str]]:
    """Return the position in `table` of each column of `like`, and notes on any guess."""
    found = [table.named_column(column.name) if table.named else None for column in like]
    kinds = [column.kind for column in like]
    if "text" in kinds and text is not None:
        found[kinds.index("text")] = text
    if kinds == ["text"] and found == [None]:
        text = 0 if len(table.header) == 1 else guess_text(table, free, False, needed=True) or 0
        return [text], [f"Took the column {table.header[text]!r} of {table.name} as the text."]
    if None in found and (not table.named or _unnamed(like)):
        note = f"The columns of {table.name} were matched by position."
        return _by_position(table, free, label, len(like)), [note]
    if missing := [column for column, at in zip(like, found, strict=True) if at is None]:
        raise _lacking(table.name, missing, table.header)
    return [at for at in found if at is not None], []


def match_dataset(data: Dataset, like: tuple[Column, ...]) -> Dataset:
    """Do the same for a Dataset that is already loaded."""
    same_kinds = [column.kind for column in data.columns] == [column.kind for column in like]
    by_position = data.kind == "text" or _unnamed(like) or _unnamed(data.columns)
    if data.columns == like or (same_kinds and by_position):
        return data
    positions = {(name_key(c.name), c.kind): at for at, c in enumerate(data.columns)}
    if missing := [c for c in like if (name_key(c.name), c.kind) not in positions]:
        raise _lacking(data.name, missing, [column.name for column in data.columns])
    samples = data.samples[:, [positions[name_key(c.name), c.kind] for c in like]]
    kinds = [column.kind for column in like]
    if kinds == ["text"]:
        samples = samples[:, 0].tolist()
    elif set(kinds) == {"number"}:
        samples = samples.astype(float)
    test = None if data.test is None else match_dataset(data.test, like)
    return replace(data, samples=samples, columns=like, test=test, unlabelled=Unlabelled())


def _by_position(table: RawTable, free: list[Profile], label: int | None, count: int) -> list[int]:
    if label is None and len(table.header) == count:
        return list(range(count))
    free = [look for look in free if look.filled]
    if label is None and len(free) > count:
        label = guess_label(table, free, beside_text=False)
    free = [look for look in free if look.position != label]
    if len(free) != count:
        free = [look for look in free if look.could_be_feature]
    if len(free) != count:
        raise InputError(
            f"{table.name} has {len(free)} feature columns, but the model needs {count}.",
            fix="Give it the same columns, or set others aside with --ignore-column.",
        )
    return [look.position for look in free]


def _unnamed(columns: Sequence[Column]) -> bool:
    return all(re.fullmatch(r"column \d+", column.name) for column in columns)


def _lacking(name: str, missing: list[Column], header: list[str]) -> InputError:
    return InputError(
        f"{name} lacks columns that the model needs: {some(column.name for column in missing)}.",
        fix=f"Add or rename them. It has {some(header)}.",
    )
