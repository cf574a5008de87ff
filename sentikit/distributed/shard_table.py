"""A file, folder or glob of shards as one table, whose columns and classes are found once."""

import glob
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from sentikit import limits
from sentikit._support.display import counted
from sentikit._support.progress import tell
from sentikit._support.protection import mark_input
from sentikit._support.types import Column
from sentikit.data.dataset import Dataset, DataSummary
from sentikit.data.guards import opening
from sentikit.data.labels import in_class_order, label_key
from sentikit.data.names import is_table_file, name_key
from sentikit.data.options import Reading
from sentikit.data.schema.classes import find_classes, relabel_rules
from sentikit.data.schema.instances import read_samples
from sentikit.data.schema.roles import Schema, find_schema
from sentikit.data.sources import catalogue
from sentikit.data.sources.folders import Folder, find_data, open_directory
from sentikit.data.sources.layouts import find_parts, folder_columns
from sentikit.data.table import Format, RawTable, stack
from sentikit.distributed.cluster import Future, Workers
from sentikit.distributed.partitions import NAME_SHARDS, Partition, Shard, cut, read_partition
from sentikit.errors import InputError, some

PARTITION_BYTES = 16_000_000
_SAMPLED_PARTITIONS, _SAMPLED_ROWS = 8, 1000
_MOST_NOTES = 12
_UNSUPPORTED = ("feature_columns", "group_column", "label_file", "label_separator", "sheet")


@dataclass(frozen=True)
class Files:
    """The shards of one source, in the order of their names."""

    name: str
    train: list[Shard]
    test: list[Shard]  # Its own test part, if it has one.
    notes: list[str]


@dataclass(frozen=True)
class Survey:
    """What the client learns of a partition."""

    rows: int
    labels: Counter[str]  # The label cells, as typed.
    has_ids: bool  # Whether each row has its own.
    empty: int  # How many texts are empty, and where the first is.
    first_empty: str
    notes: list[str]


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

    def read(self, partition: Partition, cells: RawTable | None = None) -> Dataset:
        """Read `partition`, unless its `cells` are given. Labels and ids stay as typed."""
        table = self._aligned(read_partition(partition, self.reading) if cells is None else cells)
        label, id = self.schema.label, self.schema.id
        labels = [""] * len(table) if label is None else list(table.cells[label])
        ids = [] if id is None else list(map(str.strip, table.cells[id]))
        return Dataset(read_samples(table, self.schema), labels, ids, table=table)

    def survey(self, rows: Dataset) -> Survey:
        """Describe the `rows` of a partition."""
        table = rows.table
        assert table is not None
        cells = Counter[str]() if self.reading.predicting else Counter(rows.labels)
        if len(cells) > limits.CLASSES:  # Refuse a column of free text before it is sent anywhere.
            find_classes(cells, replace(self.reading, like=self.schema.columns), table.name)
        empty = [row for row, text in enumerate(rows.samples) if not text]
        first = table.where(empty[0]) if empty else ""
        has_ids = len(set(rows.ids) - {""}) == len(rows)
        return Survey(len(rows), cells, has_ids, len(empty), first, table.notes)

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
            self.name,
            f"{len(surveys):,} partitions of {self.description}",
            self.schema.columns,
            sizes,
            n_train=sum(sizes.values()),
            n_unlabelled=blank,
            notes=tuple(notes),
            reading={"relabel": rules} if (rules := relabel_rules(self.reading)) else {},
        )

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


def find_files(source: Any, reading: Reading) -> Files:
    """List the shards of `source`, without opening them."""
    if not isinstance(source, str | PathLike):
        raise InputError(f"Workers cannot read a {type(source).__name__}.", fix=NAME_SHARDS)
    name = os.fsdecode(source)
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises for an unknown user)
    with opening(name):
        path = catalogue.fetch(name) if name == "sample" and not path.exists() else path
        if path.is_file():
            mark_input(path)
            return Files(name, [Shard(path.absolute(), name, {})], [], [])
        is_folder = name and path.is_dir()
        path, whole = (path, open_directory(path, name)) if is_folder else _matches(path, name)
    folder = find_data(whole)
    notes = list(folder.notes)
    parts = {} if reading.predicting else find_parts(folder)
    train = _shards(path, parts.get("train", folder), reading)
    test = _shards(path, parts["test"], reading) if "test" in parts else []
    if not train:
        raise InputError(f"{name} holds no files that are named like tables.", fix=NAME_SHARDS)
    used = {shard.name for shard in train + test}
    for shard in train + test:
        mark_input(shard.path)
    if unused := [file for file in folder.files if folder.path(file) not in used]:
        notes.append(f"Skipped files that are not tables to train or test on: {some(unused, 5)}.")
    return Files(name, train, test, notes)


def _matches(pattern: Path, name: str) -> tuple[Path, Folder]:
    """Return the folder in which `pattern` starts, and the files in it that match."""
    root = Path(*takewhile(lambda part: glob.escape(part) == part, pattern.parent.parts))
    inner = str(pattern.relative_to(root))
    found = glob.glob(inner, root_dir=root, recursive=True) if name else []  # noqa: PTH207
    files = sorted({Path(file).as_posix() for file in found if not (root / file).is_dir()})
    if not files:
        raise InputError(f"No file or folder matches {name[:200]!r}.", fix=NAME_SHARDS)
    return root, Folder(str(root), files, lambda _: 0, lambda _: iter(()))  # Workers read them.


def _shards(root: Path, folder: Folder, reading: Reading) -> list[Shard]:
    return [
        Shard(root.absolute() / file, folder.path(file), folder_columns(folder, file, reading))
        for file in folder.files
        if is_table_file(file)
    ]


def open_table(
    cluster: Workers, shards: list[Shard], name: str, reading: Reading
) -> tuple[ShardTable, list[Partition], dict[int, Future]]:
    """Cut `shards`, and judge the columns by rows from all over: they may be sorted by class.

    Also return the cells of the partitions that were read for that, by their places.
    """
    for option in (option for option in _UNSUPPORTED if getattr(reading, option)):
        raise InputError(
            f"--{option.replace('_', '-').removesuffix('s')} does not work with --scheduler.",
            fix="Shards hold a text and one label in each row. They take --text-column, "
            "--label-column, --id-column, --ignore-column, --relabel, "
            "--encoding and --delimiter.",
        )
    cuts = cluster.each("Opening shards", cut, zip(shards), reading, PARTITION_BYTES)
    partitions = list(chain.from_iterable(cuts))
    filled = [place for place, own in enumerate(partitions) if own.stop] or [0]
    spread = np.linspace(0, len(filled) - 1, _SAMPLED_PARTITIONS).round().astype(int)
    places = sorted({filled[at] for at in spread})
    cells = {place: cluster.submit(read_partition, partitions[place], reading) for place in places}
    samples = [cluster.submit(_sample, own) for own in cells.values()]
    return cluster.submit(_find_columns, samples, name, reading).result(), partitions, cells


def _sample(table: RawTable) -> RawTable:
    """Return the first rows, which show a column that counts them, and some from further on."""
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
