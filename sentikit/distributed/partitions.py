"""Read a part of a shard with the ordinary readers.

A partition of a text file is read after the file's own first rows, which are then dropped. So it
has the header and the separator that the whole file would have.
"""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from sentikit.data.formats import read_file
from sentikit.data.formats.arrow import from_arrow
from sentikit.data.formats.delimited import QuoteError
from sentikit.data.guards import parsing
from sentikit.data.options import Reading
from sentikit.data.sources.archives import Unpacked
from sentikit.data.sources.layouts import add_columns
from sentikit.data.table import Format, RawTable
from sentikit.distributed.files import Shard
from sentikit.errors import InputError

BLOCK_BYTES = 1 << 20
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
    head: int = 0  # How many of the file's first bytes to put in front of it.


def read_partition(partition: Partition, reading: Reading) -> RawTable:
    """Return the rows of `partition`. Messages give their places in the whole file."""
    table = (
        _read_parquet(partition, reading) if partition.parquet else _read_text(partition, reading)
    )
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
        return RawTable(shard.name, Format.DELIMITED, [], [])
    head_lines = head.count(b"\n")
    omitted = range(head_lines + 1, partition.lines_before + 1)
    reading = replace(reading, encoding=reading.encoding or "utf-8", omitted=omitted)
    try:
        table = read_file(head + body, shard.name, reading)
    except QuoteError as error:
        raise InputError(error.problem, _DOUBLE_QUOTES if b'\\"' in body else error.fix) from None
    if not (head and table.numbers):
        return table
    extra = bisect_right(table.numbers, head_lines)
    cells = [cells[extra:] for cells in table.cells]
    return replace(table, cells=cells, numbers=table.numbers[extra:], ids=None)


def _read_parquet(partition: Partition, reading: Reading) -> RawTable:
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
        table = from_arrow(arrow, shard.name, Format.PARQUET, reading)
    table.numbers = range(start + 1, stop + 1)
    return table
