"""Cut a shard between its rows into partitions, and read each with the ordinary readers.

A partition of a text file is read after the file's own first rows, which are then dropped. So it
has the header and the separator that the whole file would have.
"""

import json
import re
import sys
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from sentikit import limits
from sentikit.data.decoding import is_wide
from sentikit.data.formats import read_file
from sentikit.data.formats.arrow import from_arrow
from sentikit.data.formats.delimited import QuoteError
from sentikit.data.guards import parsing
from sentikit.data.options import Reading
from sentikit.data.sources.archives import Unpacked
from sentikit.data.sources.layouts import add_columns
from sentikit.data.table import Format, RawTable
from sentikit.errors import InputError

NAME_SHARDS = "With --scheduler, name a file, folder or quoted glob of Parquet, JSON Lines or CSV."
_BLOCK_BYTES, _HEAD_BYTES = 1 << 20, 50_000
_ROW_BYTES = 100  # The least that a row takes once read, however well Parquet packed it.
_OTHER_FORMATS = re.compile(rb"(?s)PK\x03\x04|.{257}ustar ? ?\0|\xd0\xcf\x11\xe0|ARROW1|\xff{4}")
_DOUBLE_QUOTES = (
    'With --scheduler, a file whose cells hold line breaks must write a quote mark as "", not \\". '
    "Save it so, or as JSON Lines or Parquet."
)


@dataclass(frozen=True)
class Shard:
    """One file, which every worker must find at `path`."""

    path: Path
    name: str
    columns: dict[str, str]  # Those that the names of its folders give.


@dataclass(frozen=True)
class Partition:
    """From `start` to `stop` of a shard: rows of Parquet, or bytes of unpacked text."""

    shard: Shard
    start: int
    stop: int
    parquet: bool = False
    lines_before: int = 0
    head: int = 0  # How many of the file's first bytes to put in front of it.


def cut(shard: Shard, reading: Reading, size: int) -> list[Partition]:
    """Divide `shard` into partitions of about `size` bytes."""
    with _open(shard) as stream:
        start = stream.read(_BLOCK_BYTES)
    if start.startswith(b"PAR1"):
        return _cut_parquet(shard, size)
    if _OTHER_FORMATS.match(start):
        raise InputError(
            f"{shard.name} is an archive, a workbook or an Arrow file.", fix=NAME_SHARDS
        )
    first = start.removeprefix(b"\xef\xbb\xbf").lstrip().partition(b"\n")[0]
    is_json = first.startswith((b"{", b"[")) and not reading.lines
    wide = is_wide(reading.encoding or "utf-8")
    whole = wide or (is_json and len(first) < len(start) - 3 and not _is_json(first))
    quoted = not (is_json or reading.lines)
    head, *cuts = _row_ends(shard, sys.maxsize if whole else size, quoted=quoted)
    return [
        Partition(shard, start, stop, False, lines, head[0] if start else 0)
        for (start, lines), (stop, _) in pairwise([(0, 0), *(cuts or [head])])
    ]


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line.decode("latin-1"), strict=False)
    except (ValueError, RecursionError):
        return False
    return True


def _row_ends(shard: Shard, size: int, *, quoted: bool) -> Iterator[tuple[int, int]]:
    """Yield (bytes, lines) up to the end of the first rows, then to the end of each partition."""
    done = lines = quotes = last = 0
    due = min(size, _HEAD_BYTES) if size < sys.maxsize else size
    with _open(shard) as stream:
        while block := stream.read(_BLOCK_BYTES):
            seen = 0  # The quote marks are counted up to here.
            while end := block.find(b"\n", max(due - done, seen)) + 1:
                quotes, seen = quotes + quoted * block.count(b'"', seen, end), end
                # Readers drop blank rows at the end of a file, so no partition ends with one.
                filled = block[block.rfind(b"\n", 0, end - 1) + 1 : end].strip(b' \t\r\n,;|"')
                # No cell is so long, so past the limit an odd quote mark was only text.
                if (filled and quotes % 2 == 0) or done + end > due + limits.DOCUMENT_BYTES:
                    yield done + end, lines + block.count(b"\n", 0, end)
                    last, quotes, due = done + end, 0, done + end + size
            quotes += block.count(b'"', seen) if quoted else 0
            done, lines = done + len(block), lines + block.count(b"\n")
            if done - last > limits.UNCUT_BYTES:
                raise InputError(
                    f"{shard.name} cannot be cut at line ends, and is past the limit of "
                    f"{limits.UNCUT_BYTES / 1e6:g} MB for such a shard.",
                    fix="Save it as Parquet, or in UTF-8 with one record a line, or split it.",
                )
    if done > last or not done:
        yield done, lines


def _cut_parquet(shard: Shard, size: int) -> list[Partition]:
    """Join small row groups, and cut large ones."""
    from pyarrow.parquet import read_metadata

    with parsing(shard.name, "Parquet"):
        about = read_metadata(shard.path)
    cuts, done, held = {0, about.num_rows}, 0, 0
    for group in map(about.row_group, range(about.num_row_groups)):
        weight = max(group.total_byte_size, group.num_rows * _ROW_BYTES)
        if held + weight > size:
            pieces, held = -(-weight // size), 0
            cuts.update(done + group.num_rows * piece // pieces for piece in range(pieces))
        done, held = done + group.num_rows, held + weight
    spans = list(pairwise(sorted(cuts))) or [(0, 0)]
    return [Partition(shard, start, stop, parquet=True) for start, stop in spans]


def read_partition(partition: Partition, reading: Reading) -> RawTable:
    """Return the rows of `partition`. Messages give their places in the whole file."""
    table = (
        _read_parquet(partition, reading) if partition.parquet else _read_text(partition, reading)
    )
    add_columns(table, partition.shard.columns)
    table.check_sizes()
    return table


@contextmanager
def _open(shard: Shard, start: int = 0) -> Iterator[Any]:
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
        while stream.compressed and (skipped := stream.read(min(start, _BLOCK_BYTES))):
            start -= len(skipped)
        yield stream


def _read_text(partition: Partition, reading: Reading) -> RawTable:
    shard = partition.shard
    with _open(shard) as first, _open(shard, partition.start) as own:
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
        _open(shard),
        ParquetFile(shard.path, buffer_size=_BLOCK_BYTES, pre_buffer=False) as file,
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
