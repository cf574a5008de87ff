"""What `predict` reads: exactly one row for each input, in order, labelled or not."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Unpack

from sentikit import limits
from sentikit._columns import Column
from sentikit.data.dataset import Dataset
from sentikit.data.options import Reading, ReadingOptions, Source, check_encoding
from sentikit.data.schema.instances import read_instances
from sentikit.data.schema.matching import match_dataset
from sentikit.data.sources.reading import read_source
from sentikit.errors import InputError

_CHUNK_BYTES = 1 << 18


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
    """Yield the lines of a binary stream in batches, as soon as they have arrived."""
    encoding = encoding or "utf-8"
    check_encoding(encoding)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    done, pending, ended = 0, "", False
    while not ended:
        chunk = stream.read1(_CHUNK_BYTES)
        ended = not chunk
        try:
            text = pending + decoder.decode(chunk, final=ended)
        except UnicodeError as error:
            line = done + 1 + chunk.count(b"\n", 0, getattr(error, "start", 0))
            raise InputError(
                f"Standard input, line {line} is not in {encoding}.",
                fix="Name its encoding with --encoding, such as cp1252 or utf-16.",
            ) from None
        lines = (text if done else text.removeprefix("\ufeff")).split("\n")
        if len(lines[0]) > limits.DOCUMENT_BYTES // 4:  # Only the first can outgrow a chunk.
            size = len(lines[0].encode(errors="replace"))
            limits.check_document(size, f"Standard input, line {done + 1}")
        pending = "" if ended and lines[-1] else lines.pop()
        if lines:
            done += len(lines)
            yield lines
