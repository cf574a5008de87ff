"""Decide which columns of a table are its features, its label and its id."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sentikit import limits
from sentikit._columns import Column
from sentikit.data.guessing import guess_label, guess_text
from sentikit.data.names import name_key
from sentikit.data.options import Reading
from sentikit.data.profiles import Profile, profile
from sentikit.data.table import Table, numbered_header
from sentikit.errors import InputError, some, suggest


@dataclass
class Roles:
    """Positions in a table. `columns` describes those in `features`."""

    features: list[int]
    columns: tuple[Column, ...]
    label: int | None = None
    id: int | None = None
    notes: list[str] = field(default_factory=list)


def find_column(wanted: str | int, table: Table) -> int:
    """Return the position of the column with a name, or with a position from 1."""
    typed = str(wanted)
    if isinstance(wanted, str) and (found := _named(typed, table)) is not None:
        return found
    if typed.isdecimal() and len(typed) < 10 and 1 <= int(typed) <= len(table.header):
        return int(typed) - 1
    by_number = typed.lstrip("-").isdecimal() or not table.named
    raise InputError(
        f"{table.name} has no column {typed!r}.",
        fix=f"Give a position from 1 to {len(table.header)}."
        if by_number
        else suggest(typed, table.header),
    )


def find_roles(table: Table, reading: Reading) -> Roles:
    """Take the roles that the options give, and find the rest from names and contents."""
    text, label = (
        None if wanted is None else find_column(wanted, table)
        for wanted in (reading.text_column, reading.label_column)
    )
    extra = list(dict.fromkeys(find_column(name, table) for name in reading.feature_columns))
    ignored = {find_column(name, table) for name in reading.ignore_columns}
    if label is not None and label in (text, *extra):
        raise InputError(
            f"The column {table.header[label]!r} cannot be both the label and a feature.",
            fix="Name another with --label-column, --text-column or --feature-column.",
        )
    if label is None and table.label not in (text, *extra, *ignored):
        label = table.label
    looks = [profile(at, name, table.cells[at]) for at, name in enumerate(table.header)]
    taken = {text, label, *extra, *ignored}
    ids = [look for look in looks if look.is_id and look.position not in taken]
    taken |= {look.position for look in ids}
    free = [look for look in looks if look.position not in taken]

    if reading.like is None:
        roles = _choose(table, looks, free, Roles(extra, (), label), text)
    else:
        roles = _match(table, free, Roles(extra, (), label), text, reading)
    ids.sort(key=lambda look: name_key(look.name) != "id")
    roles.id = next((look.position for look in ids if look.position not in roles.features), None)
    if not reading.predicting:
        roles.notes[:0] = _describe(table, roles, looks, reading)
    return roles


def _choose(
    table: Table, looks: list[Profile], free: list[Profile], roles: Roles, text: int | None
) -> Roles:
    """Complete `roles` for data that sets its own features."""
    if text is None:
        text = guess_text(table, free, labelled=roles.label is not None)
    free = [look for look in free if look.position != text]
    if roles.label is None:
        roles.label = guess_label(table, free, beside_text=text is not None)
    if text is not None:
        roles.features = [text, *(at for at in roles.features if at != text)]
    elif not roles.features:
        roles.features = [look.position for look in _usable(free, roles.label)]
    if not roles.features:
        raise InputError(
            f"{table.name} has no column of texts or features among {some(table.header)}.",
            fix="Name one with --text-column or --feature-column, or check --delimiter.",
        )
    roles.columns = tuple(_column(table, looks[at], at == text) for at in roles.features)
    if len({column.name for column in roles.columns}) < len(roles.columns):
        raise InputError(
            f"Two feature columns of {table.name} have one name.",
            fix="Rename one, or give its position to --ignore-column.",
        )
    return roles


def _usable(free: list[Profile], label: int | None) -> list[Profile]:
    """Leave out the label, empty columns, and names that differ from row to row."""
    return [
        look
        for look in free
        if look.position != label
        and look.filled
        and (look.numeric or not look.varied or look.filled < limits.ROWS_TO_JUDGE_LABELS)
    ]


def _column(table: Table, look: Profile, is_text: bool) -> Column:
    name = look.name or f"column {look.position + 1}"
    if table.kinds.get(name) == "category" and not is_text:
        return Column(name, "category")
    if is_text or (look.is_prose and look.varied and look.length >= 4):
        return Column(name, "text")
    return Column(name, "number" if look.numeric else "category")


def _match(
    table: Table, free: list[Profile], roles: Roles, text: int | None, reading: Reading
) -> Roles:
    """Complete `roles` for data that must have the features `reading.like`."""
    like = roles.columns = reading.like or ()
    found = [_named(column.name, table) if table.named else None for column in like]
    kinds = [column.kind for column in like]
    if "text" in kinds and text is not None:
        found[kinds.index("text")] = text
    if kinds == ["text"] and found == [None]:
        found = [0 if len(table.header) == 1 else guess_text(table, free, False, needed=True)]
        name = table.header[found[0] or 0]
        roles.notes += [f"The text is in {name!r}."] * (reading.predicting and table.named)
    elif None in found and (not table.named or _unnamed(like)):
        found = list(_by_position(table, free, roles.label, len(like)))
        roles.notes.append(f"The columns of {table.name} were matched by position.")
    if missing := [column.name for column, at in zip(like, found, strict=True) if at is None]:
        raise InputError(
            f"{table.name} lacks columns that the model needs: {some(missing)}.",
            fix=f"Add or rename them. It has {some(table.header)}.",
        )
    roles.features = [at for at in found if at is not None]
    if roles.label is None and not reading.predicting:
        used = set(roles.features)
        rest = [look for look in free if look.position not in used]
        roles.label = guess_label(table, rest, beside_text=True)
    return roles


def _by_position(table: Table, free: list[Profile], label: int | None, count: int) -> list[int]:
    if label is None and len(table.header) == count:
        return list(range(count))
    free = [look for look in free if look.filled]
    if label is None and len(free) > count:
        label = guess_label(table, free, beside_text=False)
    features = [look.position for look in free if look.position != label]
    if len(features) != count:
        features = [look.position for look in _usable(free, label)]
    if len(features) != count:
        raise InputError(
            f"{table.name} has {len(features)} feature columns, but the model needs {count}.",
            fix="Give it the same columns, or set others aside with --ignore-column.",
        )
    return features


def _unnamed(columns: Sequence[Column]) -> bool:
    return all(column.name.removeprefix("column ").isdecimal() for column in columns)


def _named(name: str, table: Table) -> int | None:
    header = table.header
    if header.count(name) == 1:
        return header.index(name)
    found = [at for at, other in enumerate(header) if name_key(other) == name_key(name)]
    if len(found) > 1:
        raise InputError(
            f"{table.name} has {len(found)} columns named {name!r}.",
            fix="Rename one, or give the column's position from 1.",
        )
    return found[0] if found else None


def _describe(table: Table, roles: Roles, looks: list[Profile], reading: Reading) -> list[str]:
    """Say what was guessed, and what was left out."""
    names = [name or spare for name, spare in zip(table.header, numbered_header(len(looks)))]
    used = {*roles.features, roles.label, roles.id}
    used |= {find_column(name, table) for name in reading.ignore_columns}
    unused = [names[look.position] for look in looks if look.filled and look.position not in used]
    guessed = []
    if reading.text_column is None and roles.columns[0].kind == "text":
        guessed.append(("text", names[roles.features[0]]))
    if reading.label_column is None and roles.label is not None:
        guessed.append(("label", names[roles.label]))
    notes = [
        f"Took the column {name!r} as the {role}; --{role}-column names another."
        for role, name in guessed
        if name_key(name) != role
    ]
    if roles.label is None:
        notes.append(f"Found no labels in {table.name}; --label-column names their column.")
    if roles.id is not None and name_key(names[roles.id]) != "id":
        notes.append(f"The column {names[roles.id]!r} identifies rows, and is not a feature.")
    if unused:
        notes.append(f"Columns not used: {some(unused)}. --feature-column adds one.")
    return notes
