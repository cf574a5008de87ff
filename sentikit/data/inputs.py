"""What `predict` reads: exactly one row for each input, in order, labelled or not."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Unpack

from sentikit import limits
from sentikit._support.progress import tell
from sentikit._support.types import Column
from sentikit.data.dataset import Dataset
from sentikit.data.decoding import decode, encoding_of, is_wide, split_lines
from sentikit.data.guards import check_memory
from sentikit.data.options import Reading, ReadingOptions, Source, check_encoding
from sentikit.data.reading import read_source
from sentikit.data.schema.instances import read_instances
from sentikit.data.schema.matching import match_dataset

_CHUNK_BYTES = 1 << 18
_STDIN = "Standard input"


def read_inputs(
    source: Source, columns: tuple[Column, ...], **options: Unpack[ReadingOptions]
) -> Dataset:
    """Read `source` for a model that takes `columns`. Every label of the result is blank."""
    if isinstance(source, Dataset):
        data = match_dataset(source, columns)
        return replace(data, labels=[""] * len(data), notes=())
    reading = Reading(**options, like=columns, predicting=True)
    table = read_source(source, None, reading).train
    data = read_instances(table, reading)
    return replace(data, labels=[""] * len(data), table=None if table.fixed else table)


def stream_lines(stream: Any, encoding: str | None = None) -> Iterator[list[str]]:
    """Yield the lines of standard input in batches, as soon as they have arrived."""
    if encoding is not None:
        check_encoding(encoding)
    done, noted = 0, False
    for data in _whole_lines(stream, encoding):
        text, notes = decode(data, _STDIN, encoding, done.__add__)
        tell([] if noted else notes)
        lines = split_lines(text)
        if len(data) > limits.DOCUMENT_BYTES:
            for number, line in enumerate(lines, done + 1):
                limits.check_document(
                    len(line.encode(errors="replace")), f"{_STDIN}, line {number}"
                )
        done, noted = done + len(lines), noted or bool(notes)
        if lines:
            yield lines


def _whole_lines(stream: Any, encoding: str | None) -> Iterator[bytes]:
    """Yield bytes up to the last line end that has arrived, or a line that is past the limit."""
    pending, wide = bytearray(), None
    while chunk := stream.read1(_CHUNK_BYTES):
        pending += chunk
        if wide is None and (len(pending) >= 4 or b"\n" in pending):
            wide = is_wide(encoding_of(bytes(pending), encoding))
        if wide:  # In UTF-16 the byte of a line feed may be half of a character, so read it all.
            check_memory(len(pending), _STDIN)
            continue
        # A carriage return ends a line too, unless a line feed may be about to follow it.
        end = pending.rfind(b"\n") + 1 or pending.rstrip(b"\r").rfind(b"\r") + 1
        if end or len(pending) > limits.DOCUMENT_BYTES:
            yield bytes(pending[: end or None])
            del pending[: end or None]
    yield bytes(pending)
