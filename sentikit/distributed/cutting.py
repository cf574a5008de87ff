"""Cut a shard into partitions that fit in memory, between its rows."""

import json
import re
import sys
from collections.abc import Iterator
from itertools import pairwise

from sentikit import limits
from sentikit.data.decoding import is_wide
from sentikit.data.guards import parsing
from sentikit.data.options import Reading
from sentikit.distributed.files import NAME_SHARDS, Shard
from sentikit.distributed.partitions import BLOCK_BYTES, Partition, open_shard
from sentikit.errors import InputError

PARTITION_BYTES = 16_000_000
_HEAD_BYTES = 50_000
_ROW_BYTES = 100  # The least that a row takes once read, however well Parquet packed it.
_OTHER_FORMATS = re.compile(rb"(?s)PK\x03\x04|.{257}ustar ? ?\0|\xd0\xcf\x11\xe0|ARROW1|\xff{4}")


def cut(shard: Shard, reading: Reading, size: int) -> list[Partition]:
    """Divide `shard` into partitions of about `size` bytes."""
    with open_shard(shard) as stream:
        start = stream.read(BLOCK_BYTES)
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
    with open_shard(shard) as stream:
        while block := stream.read(BLOCK_BYTES):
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
