"""Decide which columns of a table are its features, its label and its id."""

from dataclasses import dataclass, field

from sentikit._columns import Column
from sentikit.data.names import name_key
from sentikit.data.options import Reading
from sentikit.data.schema.guessing import guess_label, guess_text, repeats_label
from sentikit.data.schema.matching import match_columns
from sentikit.data.schema.profiles import Profile, profile
from sentikit.data.table import RawTable, numbered_header
from sentikit.errors import InputError, some, suggest


@dataclass
class Schema:
    """Positions in a table. `columns` describes those in `features`."""

    features: list[int]
    columns: tuple[Column, ...]
    label: int | None = None
    id: int | None = None
    notes: list[str] = field(default_factory=list)


def find_column(wanted: str | int, table: RawTable) -> int:
    """Return the position of the column with a name, or with a position from 1."""
    typed = str(wanted)
    if isinstance(wanted, str) and (found := table.named_column(typed)) is not None:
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


def find_schema(table: RawTable, reading: Reading) -> Schema:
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
        roles = _choose(table, looks, free, Schema(extra, (), label), text)
    else:
        features, notes = match_columns(table, reading.like, free, text, label)
        roles = Schema(features, reading.like, label, notes=notes)
        if label is None and not reading.predicting:
            taken.update(features)
            rest = [look for look in free if look.position not in taken]
            roles.label = guess_label(table, rest, beside_text=True)
    ids.sort(key=lambda look: name_key(look.name) != "id")
    roles.id = next((look.position for look in ids if look.position not in roles.features), None)
    if not reading.predicting:
        roles.notes[:0] = _describe(table, roles, looks, reading)
    return roles


def _choose(
    table: RawTable, looks: list[Profile], free: list[Profile], roles: Schema, text: int | None
) -> Schema:
    """Complete `roles` for data that sets its own features."""
    if text is None:
        text = guess_text(table, free, labelled=roles.label is not None)
    free = [look for look in free if look.position != text]
    if roles.label is None:
        roles.label = guess_label(table, free, beside_text=text is not None)
    if roles.label is not None:
        free = [look for look in free if not repeats_label(table, look, looks[roles.label])]
    if text is not None:
        roles.features = [text, *(at for at in roles.features if at != text)]
    elif not roles.features:
        roles.features = [
            look.position for look in free if look.could_be_feature and look.position != roles.label
        ]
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


def _column(table: RawTable, look: Profile, is_text: bool) -> Column:
    name = look.name or f"column {look.position + 1}"
    if table.kinds.get(name) == "category" and not is_text:
        return Column(name, "category")
    if is_text or (look.is_prose and look.varied and look.length >= 4):
        return Column(name, "text")
    return Column(name, "number" if look.numeric else "category")


def _describe(table: RawTable, roles: Schema, looks: list[Profile], reading: Reading) -> list[str]:
    """Say what was guessed, and what was left out."""
    names = [
        name or spare for name, spare in zip(table.header, numbered_header(len(looks)), strict=True)
    ]
    used = {*roles.features, roles.label, roles.id}
    used |= {find_column(name, table) for name in reading.ignore_columns}
    unused = [names[look.position] for look in looks if look.filled and look.position not in used]
    guessed = []
    if reading.text_column is None and not reading.like and roles.columns[0].kind == "text":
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
