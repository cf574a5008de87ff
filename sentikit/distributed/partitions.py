"""Read a part of a shard with the ordinary readers.

A partition of a text file is read behind the file's own first rows, which are then dropped. So it
has the header and the separator that the whole file would have.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from sentikit.data.formats import read_file
from sentikit.data.formats.arrow import from_arrow
from sentikit.data.guards import parsing
from sentikit.data.layouts.shards import add_columns
from sentikit.data.options import Reading
from sentikit.data.sources.unpacking import Unpacked
from sentikit.data.table import RawTable
from sentikit.distributed.files import Shard
from sentikit.errors import InputError

BLOCK_BYTES = 1 << 20
_LINES = re.compile(r"\b(?:line|[Ii]tem|row) \d+(?:(?:, | to )\d+)*")
_DOUBLE_QUOTES = (
    'With --scheduler, a file whose cells hold line breaks must write a quote mark as "", not \\". '
    "Save it so, or as JSON Lines or Parquet."
)


@dataclass(frozen=True)
class Partition:
    """From `start` to `stop` of a shard: rows of Parquet, or bytes of unpacked text."""

    shard: Shard
    start: int
    stop: int
    parquet: bool = False
    lines_before: int = 0
    head: int = 0  # How many of the file's first bytes to read it behind.


def read_partition(partition: Partition, reading: Reading) -> RawTable:
    """Return the rows of `partition`. Messages give their places in the whole file."""
    table = _read_parquet(partition) if partition.parquet else _read_text(partition, reading)
    add_columns(table, partition.shard.columns)
    table.check_sizes()
    return table


@contextmanager
def open_shard(shard: Shard, start: int = 0) -> Iterator[Any]:
    """Yield the unpacked bytes of `shard`, from `start`."""
    try:
        file = shard.path.open("rb")
    except OSError as error:
        raise InputError(
            f"A worker cannot read {shard.path}: {error.strerror}.",
            fix="Every worker must be able to read the data at that same path.",
        ) from error
    with file, parsing(shard.name, "a shard"):
        stream = Unpacked(file, shard.path.stat().st_size, shard.name)
        if not stream.compressed:
            file.seek(start)
        while stream.compressed and (skipped := stream.read(min(start, BLOCK_BYTES))):
            start -= len(skipped)
        yield stream


def _read_text(partition: Partition, reading: Reading) -> RawTable:
    shard = partition.shard
    with open_shard(shard) as first, open_shard(shard, partition.start) as own:
        head, body = first.read(partition.head), own.read(partition.stop - partition.start)
    if not (head or body.strip()):  # Spark writes such shards.
        return RawTable(shard.name, "table", [], [])
    head_lines = head.count(b"\n")

    def moved(number: re.Match[str]) -> str:
        line = int(number[0])
        return str(line - head_lines + partition.lines_before if line > head_lines else line)

    def placed(message: str) -> str:
        pieces = message.split(shard.name)
        return shard.name.join(_LINES.sub(lambda m: re.sub(r"\d+", moved, m[0]), p) for p in pieces)

    strictly = replace(reading, encoding=reading.encoding or "utf-8")
    try:
        table = read_file(head + body, shard.name, strictly)
    except InputError as error:
        miscut = b'\\"' in body and "quote" in error.problem
        raise InputError(placed(error.problem), _DOUBLE_QUOTES if miscut else error.fix) from None
    place, rows = table.place, range(len(table))
    if rows and place(0).startswith("line "):
        extra = bisect_right(rows, head_lines, key=lambda row: int(place(row).split()[-1]))
    else:
        extra = len(read_file(head, shard.name, strictly)) if head else 0
    return replace(
        table,
        cells=[cells[extra:] for cells in table.cells] if extra else table.cells,
        place=lambda row: placed(place(row + extra)),
        notes=list(map(placed, table.notes)),
    )


def _read_parquet(partition: Partition) -> RawTable:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    shard, start, stop = partition.shard, partition.start, partition.stop
    with (
        open_shard(shard),
        ParquetFile(shard.path, buffer_size=BLOCK_BYTES, pre_buffer=False) as file,
    ):
        sizes = [file.metadata.row_group(at).num_rows for at in range(file.num_row_groups)]
        starts, batches = [0, *accumulate(sizes)], []
        first = bisect_right(starts, start) - 1
        groups, done = [at for at in range(first, len(sizes)) if starts[at] < stop], starts[first]
        for batch in file.iter_batches(1024, groups, use_threads=False) if groups else ():
            if done + len(batch) > start:
                batches.append(batch[max(start - done, 0) : stop - done])
            if (done := done + len(batch)) >= stop:
                break
        arrow = pyarrow.Table.from_batches(batches, file.schema_arrow)
        table = from_arrow(arrow, shard.name, "Parquet table")
    table.place = lambda row: f"row {start + row + 1}"
    return table
