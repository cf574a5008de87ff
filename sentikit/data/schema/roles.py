"""Decide which columns of a table are its features, its label, its id and its group."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain

from sentikit._support.types import Column
from sentikit.data.names import name_key
from sentikit.data.options import Name, Reading
from sentikit.data.schema.guessing import find_title, guess_label, guess_text, repeats_label
from sentikit.data.schema.model_columns import match_columns
from sentikit.data.schema.profiles import Profile, profile
from sentikit.data.table import RawTable
from sentikit.errors import InputError, some, suggest

# The columns that we add to a table: always, and with some commands or options.
_ALWAYS_ADDED = ("label", "confidence", "no_known_terms", "no_label_because")
_ALSO_ADDED = ("explanation", "counted_as", "period", "topics", "to_check")


@dataclass
class Schema:
    """The positions of a table's columns, by their roles."""

    features: list[tuple[int, ...]]  # For each of `columns`. Only a joined text has several.
    columns: tuple[Column, ...]
    label: int | None = None
    id: int | None = None
    group: int | None = None
    notes: list[str] = field(default_factory=list)


def find_column(wanted: Name, table: RawTable) -> int:
    """Return the position of the column with a name, or with a position from 1."""
    typed = str(wanted)
    if isinstance(wanted, str) and (found := table.named_column(typed)) is not None:
        return found
    if typed.isdecimal() and len(typed) < 10 and 1 <= int(typed) <= len(table.header):
        return int(typed) - 1
    by_number = typed.lstrip("-").isdecimal() or not table.named
    raise InputError(
        f"{table.name} has no column {typed[:200]!r}.",
        fix=f"Give a position from 1 to {len(table.header)}."
        if by_number
        else suggest(typed, table.header),
    )


def find_schema(table: RawTable, reading: Reading) -> Schema:
    """Use the roles that the options name, and guess the rest from names and contents."""
    schema, text, ignored = _from_options(table, reading)
    profiles = [profile(at, name, table.cells[at]) for at, name in enumerate(table.header)]
    added = added_columns(table)
    ignored += [at for kind in added.keys() - {"id"} for at in added[kind]]
    taken = {*text, *chain(*schema.features), schema.label, schema.id, schema.group, *ignored}
    free = [c for c in profiles if c.position not in taken and table.kinds.get(c.name) != "unused"]
    ids = [column for column in free if column.is_id and table.kinds.get(column.name) != "number"]
    free = [column for column in free if column not in ids]

    if reading.like is None:
        _choose_features(table, profiles, free, schema, text)
    else:
        schema.columns = reading.like
        schema.features, schema.notes = match_columns(table, reading.like, free, text, schema.label)
        if reading.like[0].titled and not reading.text_columns:
            _add_title(table, free, schema)
    features = set(chain(*schema.features))
    if reading.like is not None and schema.label is None and not reading.predicting:
        rest = [column for column in free if column.position not in features]
        schema.label = guess_label(table, rest, beside_text=True, one_class=True)
    if schema.id is None:
        ids.sort(key=lambda column: name_key(column.name) != "id")
        schema.id = next((each.position for each in ids if each.position not in features), None)
    if not reading.predicting:
        used = {*features, schema.label, schema.id, schema.group, *ignored}
        unused = [each.position for each in profiles if each.filled and each.position not in used]
        schema.notes[:0] = _describe(table, schema, unused, reading)
        schema.notes[:0] = [_note_predictions(table, schema, at) for at in added["label"][-1:]]
    return schema


def _from_options(table: RawTable, reading: Reading) -> tuple[Schema, list[int], list[int]]:
    """Return the roles that are given, the columns of the text, and the ignored columns."""
    text, extra, ignored = (
        list(dict.fromkeys(find_column(name, table) for name in names))
        for names in (reading.text_columns, reading.feature_columns, reading.ignore_columns)
    )
    group_column = None if reading.like else reading.group_column  # Test data is not split.
    label, id, group = (
        None if name is None else find_column(name, table)
        for name in (reading.label_column, reading.id_column, group_column)
    )
    for role, position in (("label", label), ("id", id), ("group", group)):
        other = "the label" if role == "group" and position == label else "a feature"
        if position is not None and (position in text + extra or other == "the label"):
            raise InputError(
                f"The column {table.header[position]!r} cannot be both the {role} and {other}.",
                fix=f"Name another with --{role}-column, or change the other option.",
            )
    if label is None and table.label not in (*text, *extra, *ignored, id, group):
        label = table.label
    if not text and table.text is not None:
        text = [table.text]
    return Schema([(at,) for at in extra], (), label, id, group), text, ignored


def _choose_features(
    table: RawTable, profiles: list[Profile], free: list[Profile], schema: Schema, text: list[int]
) -> None:
    """Complete `schema` for training data, which has no model's columns to match."""
    if not text and (found := guess_text(table, free, schema.label is not None)) is not None:
        text = [found]
    free = [column for column in free if column.position not in text]
    if schema.label is None:
        one_class = bool(text) and not table.named
        schema.label = guess_label(table, free, bool(text), one_class)
    others = [at for (at,) in schema.features if at not in text]
    if not (text or others):
        usable = [c for c in free if c.could_be_feature and not c.lists]
        if schema.label is not None:
            label = profiles[schema.label]
            usable = [c for c in usable if c != label and not repeats_label(table, c, label)]
        others = [column.position for column in usable]
    if not (text or others):
        raise InputError(
            f"{table.name} has no column of texts or features among {some(table.header)}.",
            fix="Name one with --text-column or --feature-column, or check --delimiter.",
        )
    schema.features = [(at,) for at in others]
    schema.columns = tuple(_feature_column(table, profiles[at]) for at in others)
    if text:
        names = tuple(map(table.column_name, text))
        column = Column(" + ".join(names), "text", names if len(names) > 1 else ())
        schema.features, schema.columns = [tuple(text), *schema.features], (column, *schema.columns)
    sources = [name for column in schema.columns for name in column.sources]
    if len(set(sources)) < len(sources):
        raise InputError(
            f"Two feature columns of {table.name} have the same name.",
            fix="Rename one, or give its position to --ignore-column.",
        )


def _add_title(table: RawTable, free: list[Profile], schema: Schema) -> None:
    """Put the reviews' title before their text, for a model that reads both."""
    (text,) = schema.features
    title = find_title(table, [c for c in free if c.position not in (*text, schema.label)])
    if title is not None and len(text) == 1:
        schema.features = [(title, *text)]
        schema.notes.append(
            f"Read the title in the column {table.column_name(title)!r} together with the text; "
            "--text-column names just the columns to read."
        )


def _feature_column(table: RawTable, column: Profile) -> Column:
    name = table.column_name(column.position)
    if table.kinds.get(name) == "category":
        return Column(name, "category")
    if column.is_prose and column.varied and column.length >= 4:
        return Column(name, "text")
    return Column(name, "number" if column.numeric else "category")


def _note_predictions(table: RawTable, schema: Schema, predicted: int) -> str:
    name = table.header[predicted]
    found = f"The column {name!r} of {table.name} holds predictions from `sentikit predict`"
    if schema.label == predicted:
        return f"{found}. Unless you have corrected them, they are not true labels."
    return f"{found}, not true labels. If you have corrected them, use --label-column {name}."


def _describe(table: RawTable, schema: Schema, unused: list[int], reading: Reading) -> list[str]:
    """Say what was guessed, and what was left out."""
    guessed = {}
    if not reading.text_columns and not reading.like and schema.columns[0].kind == "text":
        guessed["text"] = schema.columns[0].name
    if reading.label_column is None and schema.label is not None:
        guessed["label"] = table.column_name(schema.label)
    notes = [
        f"Took the column {name!r} as the {role}; --{role}-column names another."
        for role, name in guessed.items()
        if name_key(name) != role
    ]
    if schema.label is None:
        notes.append(f"Found no labels in {table.name}; --label-column names their column.")
    if unused:
        names = some(map(table.column_name, unused))
        notes.append(f"Columns not used: {names}. --feature-column adds one.")
    return notes


def added_columns(table: RawTable) -> defaultdict[str, list[int]]:
    """Return the positions of the columns that `predict` or `summarise` added, the latest last.

    They are listed by name, without the prefix that ours gains for as long as its name is taken.
    """
    named, added = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    for at, name in sorted(enumerate(table.header), key=lambda c: (c[1].islower(), len(c[1]))):
        named[name.lower().replace("predicted_", "")].append(at)
    # No other program writes these two. A workbook that had no room for them has our marks.
    runs = max(len(named["no_known_terms"]), len(named["no_label_because"]))
    if not runs and not any(table.header[at] in table.marks for at in named["label"]):
        return added
    latest = {name: positions[-max(runs, 1) :] for name, positions in named.items()}
    first = min(at for name in _ALWAYS_ADDED for at in latest.get(name, ()))
    for name, positions in latest.items():
        if name in _ALWAYS_ADDED + _ALSO_ADDED or name.startswith("probability_"):
            added[name] = [at for at in positions if at >= first]
    if "id" in table.header and _has_our_ids(table):
        added["id"] = [table.header.index("id")]
    return added


def _has_our_ids(table: RawTable) -> bool:
    """Only a workbook records this. In other files, our ids come first and number the rows."""
    if table.marks:
        return "id" in table.marks
    return table.header[0] == "id" and set(table.cells[0]) == set(row_numbers(table))


def row_numbers(table: RawTable) -> list[str]:
    """Return the ids of a table that has none of its own."""
    return [f"{row}" for row in range(1, len(table) + 1)]  # Quicker than str.
