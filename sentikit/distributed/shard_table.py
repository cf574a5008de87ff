"""Partitions as one table. Its columns and its classes are found once, for all of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sentikit import limits
from sentikit._support.display import counted
from sentikit._support.progress import tell
from sentikit._support.types import Column
from sentikit.data.labels import in_class_order, label_key
from sentikit.data.names import name_key
from sentikit.data.options import Reading
from sentikit.data.schema.classes import find_classes, relabel_rules
from sentikit.data.schema.instances import read_samples
from sentikit.data.schema.roles import Schema, find_schema
from sentikit.data.summary import DataSummary
from sentikit.data.table import Format, RawTable, stack
from sentikit.distributed import partitions
from sentikit.distributed.cluster import Workers
from sentikit.distributed.partitions import Partition, read_partition
from sentikit.distributed.shard_files import Shard
from sentikit.errors import InputError, some

_SAMPLED_PARTITIONS, _SAMPLED_ROWS = 8, 1000
_MOST_NOTES = 12
_UNSUPPORTED = ("feature_columns", "group_column", "label_file", "label_separator", "sheet")


@dataclass(frozen=True)
class Survey:
    """What the client learns of a partition."""

    rows: int
    labels: Counter[str]  # The label cells, as typed.
    has_ids: bool  # Whether each row has its own.
    empty: int  # How many texts are empty, and where the first is.
    first_empty: str
    notes: list[str]


@dataclass(frozen=True, eq=False)
class PartitionRows:
    """A partition, read."""

    table: RawTable
    texts: list[str]
    labels: Sequence[str]
    ids: list[str]
    survey: Survey


@dataclass(frozen=True)
class ShardTable:
    """How to read every partition of some shards."""

    name: str
    description: str  # Of the format, for users.
    header: list[str]
    schema: Schema
    reading: Reading

    @property
    def label_column(self) -> str | None:
        return None if self.schema.label is None else self.header[self.schema.label]

    def read(self, partition: Partition) -> PartitionRows:
        """Return the texts, label cells and ids of `partition`."""
        table, schema = self._aligned(read_partition(partition, self.reading)), self.schema
        texts = read_samples(table, schema)
        labels = [""] * len(table) if schema.label is None else list(table.cells[schema.label])
        ids = [] if schema.id is None else list(map(str.strip, table.cells[schema.id]))
        cells = Counter(labels) if not self.reading.predicting else Counter[str]()
        if len(cells) > limits.CLASSES:  # Refuse a column of free text before it is sent anywhere.
            find_classes(cells, replace(self.reading, like=schema.columns), table.name)
        empty = [row for row, text in enumerate(texts) if not text]
        first = table.where(empty[0]) if empty else ""
        has_ids = len(set(ids) - {""}) == len(table)
        survey = Survey(len(table), cells, has_ids, len(empty), first, table.notes)
        return PartitionRows(table, texts, labels, ids, survey)

    def notes(self, surveys: Sequence[Survey]) -> list[str]:
        """Return what was assumed in reading."""
        notes = list(dict.fromkeys(message for survey in surveys for message in survey.notes))
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES:] = [f"There are {len(notes) - _MOST_NOTES:,} more notes on shards."]
        if empty := sum(survey.empty for survey in surveys):
            first = next(survey.first_empty for survey in surveys if survey.empty)
            notes.append(f"Found {counted(empty, 'empty text')}, the first in {first}.")
        return self.schema.notes + notes

    def keeps_ids(self, usable: bool) -> bool:
        """Say whether rows are named by the id column, given whether its cells are `usable`."""
        if self.schema.id is None or usable:
            return self.schema.id is not None
        fault = f"The column {self.header[self.schema.id]!r} of {self.name} has blanks or repeats"
        if self.reading.id_column is not None:
            fix = "Give every row its own id, or leave out --id-column to use row numbers."
            raise InputError(f"{fault}.", fix=fix)
        tell([f"{fault}, so ids are row numbers."])
        return False

    def classes(self, surveys: Sequence[Survey]) -> tuple[dict[str, str], DataSummary]:
        """Merge, rename and drop labels as `load` does. Return each cell's class, and a summary."""
        cells = sum((survey.labels for survey in surveys), Counter[str]())
        where = f"The column {self.label_column!r} of {self.name}"
        found = find_classes(cells, self.reading, where)
        labels = {cell: label for cell, label in found.labels.items() if isinstance(label, str)}
        if len(labels) < len(found.labels):
            raise InputError(
                f"{self.name} has several labels in a row, which does not work with --scheduler.",
                fix="Give each row one label, or leave out --scheduler.",
            )
        sizes = dict.fromkeys(in_class_order(labels.values()), 0)
        for cell, label in labels.items():
            sizes[label] += cells[cell]
        notes = self.notes(surveys) + found.notes
        blank = sum(rows for cell, rows in cells.items() if not label_key(cell))
        if blank and sizes:
            notes.append(f"Left out {blank:,} rows of {self.name} that have no label.")
        return labels, DataSummary(
            self.name, f"{len(surveys):,} partitions of {self.description}", self.schema.columns,
            sizes, n_train=sum(sizes.values()), n_unlabelled=blank, notes=tuple(notes),
            reading={"relabel": rules} if (rules := relabel_rules(self.reading)) else {},
        )  # fmt: skip

    def _aligned(self, table: RawTable) -> RawTable:
        """Put the columns in the order of `header`. JSON may lack some, or have others."""
        keys, wanted = (list(map(name_key, names)) for names in (table.header, self.header))
        if keys == wanted:
            return table
        needed = {
            wanted[at] for at in (*self.schema.features[0], self.schema.label) if at is not None
        }
        alike = needed <= set(keys) if _is_json(table) else sorted(keys) == sorted(set(wanted))
        if len(table) and not alike:
            raise InputError(
                f"{table.name} has the columns {some(table.header)}, "
                f"but other shards of {self.name} have {some(self.header)}.",
                fix="Name only the shards of one table.",
            )
        return _with_columns(table, self.header)


def open_table(
    cluster: Workers, shards: list[Shard], name: str, reading: Reading
) -> tuple[ShardTable, list[Partition]]:
    """Cut `shards`, and judge the columns by rows from all over: they may be sorted by class."""
    for option in (option for option in _UNSUPPORTED if getattr(reading, option)):
        raise InputError(
            f"--{option.replace('_', '-').removesuffix('s')} does not work with --scheduler.",
            fix="Shards hold a text and one label in each row. They take --text-column, "
            "--label-column, --id-column, --ignore-column, --relabel, "
            "--encoding and --delimiter.",
        )
    size = partitions.PARTITION_BYTES
    cuts = [cluster.submit(partitions.cut, shard, reading, size) for shard in shards]
    every = [partition for own in cluster.gather(cuts, "Opening shards") for partition in own]
    filled = [partition for partition in every if partition.stop] or every
    places = np.unique(np.linspace(0, len(filled) - 1, _SAMPLED_PARTITIONS).round().astype(int))
    samples = [cluster.submit(_sample, filled[place], reading) for place in places]
    return cluster.submit(_find_columns, samples, name, reading).result(), every


def _sample(partition: Partition, reading: Reading) -> RawTable:
    """Return the first rows, which show a column that counts them, and some from further on."""
    table = read_partition(partition, reading)
    if table.matrix is not None:
        raise _not_text(table.name)
    size, step = min(len(table), _SAMPLED_ROWS), (len(table) // _SAMPLED_ROWS) | 1
    rows = [*range(size), *range(size, len(table), step)]
    cells: list[Sequence[str]] = [[own[row][:2000] for row in rows] for own in table.cells]
    return replace(table, cells=cells, numbers=None)


def _find_columns(samples: list[RawTable], name: str, reading: Reading) -> ShardTable:
    header = list(dict.fromkeys(key for each in samples if _is_json(each) for key in each.header))
    samples = [_with_columns(each, header) if _is_json(each) else each for each in samples]
    table = replace(stack(samples, name), name=name)
    if not len(table):
        raise InputError(f"{name} has no rows.", fix="Check that it was saved in full.")
    plain = Schema([(0,)], reading.like or (Column("text", "text"),), label=1)
    schema = plain if table.fixed else find_schema(table, reading)
    if [column.kind for column in schema.columns] != ["text"]:
        raise _not_text(name)
    description = next(each.description for each in samples if each)
    return ShardTable(name, description, table.header, schema, reading)


def _is_json(table: RawTable) -> bool:
    return table.format in (Format.JSON, Format.JSON_LINES) and table.named and not table.fixed


def _with_columns(table: RawTable, header: list[str]) -> RawTable:
    """Put the columns of `header` first, blank where `table` lacks them."""
    own = {name_key(name): at for at, name in enumerate(table.header)}
    places = [own.get(name_key(name)) for name in header]
    others = [at for at in range(len(table.header)) if at not in places]
    cells = [[""] * len(table) if at is None else table.cells[at] for at in places + others]
    return replace(table, header=header + [table.header[at] for at in others], cells=cells)


def _not_text(name: str) -> InputError:
    return InputError(
        f"--scheduler works on one column of texts, and {name} is a table of other features.",
        fix="Name the texts with --text-column, or leave out --scheduler.",
    )
