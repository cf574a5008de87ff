"""`inspect`: show what was read and what was assumed, or what a model is."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from os import PathLike, fspath
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any, Unpack

from sentikit._support.display import Paragraph, ShownAsParagraphs, TextTable, percent, shorten
from sentikit._support.model_signature import BUILT_IN_MODELS, looks_like_model
from sentikit._support.validation import check_settings
from sentikit.data.dataset import Dataset
from sentikit.data.loading import load
from sentikit.data.options import ReadingOptions, Source
from sentikit.errors import InputError, some

if TYPE_CHECKING:
    from sentikit.explore.word_counts import WordCounts
    from sentikit.model.model import Model

_EXAMPLES, _CLASSES = 4, 30


@dataclass(frozen=True, eq=False, repr=False)
class Inspection(ShownAsParagraphs):
    """What `sentikit.inspect` returns: a `Dataset` or a `Model`, and any word counts."""

    subject: "Dataset | Model"
    words: "WordCounts | None" = None

    def to_dict(self) -> dict[str, Any]:
        """Return what `sentikit inspect --json` prints."""
        if not isinstance(self.subject, Dataset):
            return {"kind": "model", "labels": list(self.subject.labels), **self.subject.about}
        return self.subject.summary() | ({"words": self.words.to_dict()} if self.words else {})

    def write_report(self, folder: str | PathLike[str]) -> Path:
        """Write the word counts and their plots into `folder`; return the path of report.md."""
        from sentikit.explore.word_page import write_word_counts

        if self.words is None or not isinstance(self.subject, Dataset):
            raise InputError("The report needs word counts.", fix="Inspect texts with words=True.")
        return write_word_counts(Path(folder), self.words, self.subject)

    def _paragraphs(self) -> Iterator[Paragraph]:
        data = self.subject
        if not isinstance(data, Dataset):
            yield data._table()
            return
        yield from _describe(data)
        if self.words is not None:
            yield from self.words._paragraphs()
        source = [f"Source: {data.citation}"] if data.citation else []
        yield [f"Note: {note}" for note in data.notes] + source


def inspect(
    data: "Source | Model",
    *,
    words: bool = False,
    tokens: str | None = None,
    jobs: int | None = None,
    **options: Unpack[ReadingOptions],
) -> Inspection:
    """Describe data as it was read, or a model.

    Parameters
    ----------
    data
        Anything that `load` takes; or a `Model`, its file, or a built-in model's name.
    words
        Also count the tokens and types of all the texts, and fit Zipf's and Heaps' laws.
    tokens
        How to split the texts, as for `evaluate`. It implies `words`.

    Examples
    --------
    >>> words = inspect(["to be or", "not to be"], words=True).words
    >>> words.tokens, words.types
    (6, 4)
    """
    check_settings(tokens=tokens or "words", jobs=jobs)
    subject = _open(data, options)
    if not words and tokens is None:
        return Inspection(subject)
    from sentikit.explore.word_counts import count_words

    texts = _texts(subject) if isinstance(subject, Dataset) else []
    if not any(map(str.strip, texts)):
        name = subject.name if isinstance(subject, Dataset) else "A model"
        raise InputError(
            f"{name} has no texts whose words can be counted.",
            fix="Give data with texts, or leave out --words, --tokens and --report.",
        )
    return Inspection(subject, count_words(texts, tokens or "words", jobs))


def _open(data: Any, options: ReadingOptions) -> "Dataset | Model":
    if isinstance(data, str | PathLike):
        name, path = fspath(data), Path(data)
        built_in = name in BUILT_IN_MODELS and not path.exists()
        if built_in or name.endswith(".sentikit") or looks_like_model(path):
            from sentikit.model.opening import load_model

            return load_model(data)
    elif not isinstance(data, Dataset):
        from sentikit.model.model import Model

        if isinstance(data, Model):
            return data
    return load(data, **options)


def _texts(data: Dataset) -> list[str]:
    """Return the texts of the training part, the test part and the unlabelled part, in turn."""
    parts = [part.samples for part in (data, data.test) if part]
    if data.unlabelled.count:
        parts.append(data.unlabelled.read()[0])
    if data.kind == "text":
        return [text for part in parts for text in part]
    columns = [at for at, column in enumerate(data.columns) if column.kind == "text"]
    return [text for part in parts if columns for text in part[:, columns].flat]


def _describe(data: Dataset) -> Iterator[Paragraph]:
    summary = data.summary()
    tested = f" ({len(data.test):,} of them for testing)" if data.test is not None else ""
    tested += f", {len(data.dev):,} more in the dev part" if data.dev is not None else ""
    lines = [
        f"{data.name}: {data.layout}; {data.kind} data",
        f"Instances: {summary['instances']:,} labelled{tested}, "
        f"{data.unlabelled.count:,} unlabelled",
    ]
    for kind in dict.fromkeys(column.kind for column in data.columns):
        names = some(column.name for column in data.columns if column.kind == kind)
        lines.append(f"{kind.title()} columns: {names}")
    samples, ids = (data.samples, data.ids) if len(data) else data.unlabelled.read()
    if data.kind == "text" and ids:
        lengths = list(map(len, samples))
        lines.append(
            f"Characters in a text: {min(lengths):,} to {max(lengths):,}, "
            f"median {median(lengths):,.0f}"
        )
    yield lines

    if counts := summary["classes"]:
        rows = [[c, f"{n:,}", percent(n / summary["instances"])] for c, n in counts.items()]
        if len(rows) > _CLASSES:
            rows[_CLASSES:] = [[f"and {len(rows) - _CLASSES} more", "", ""]]
        yield TextTable(["Class", "Instances", "Share"], rows, "lrr")

    examples = []
    for row in range(0, len(ids), ceil(len(ids) / _EXAMPLES) or 1):
        sample = samples[[row]].toarray()[0] if hasattr(samples, "toarray") else samples[row]
        text = sample if isinstance(sample, str) else ", ".join(map(str, sample[:40]))
        label = data.labels[row] if len(data) else ""
        label = label if isinstance(label, str) else ", ".join(label)
        examples.append([ids[row], label, shorten(text, 100)])
    yield TextTable(["Id", "Label", "Instance"], examples, "lll")
