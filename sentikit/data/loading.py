"""Load any data as a Dataset."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Unpack

from sentikit._support.types import Column
from sentikit.data.dataset import Dataset
from sentikit.data.labels import given_labels, typed_labels
from sentikit.data.options import Labels, Name, Reading, ReadingOptions, Relabel, Source
from sentikit.data.schema import assemble
from sentikit.data.schema.instances import read_instances
from sentikit.data.schema.model_columns import match_dataset
from sentikit.data.sources import read_source, source_name
from sentikit.errors import InputError


def load(
    source: Source,
    labels: Labels | None = None,
    *,
    text_column: Name | Sequence[Name] | None = None,
    label_column: Name | None = None,
    feature_columns: Sequence[Name] = (),
    ignore_columns: Sequence[Name] = (),
    id_column: Name | None = None,
    group_column: Name | None = None,
    label_file: str | PathLike[str] | None = None,
    lines: bool = False,
    label_separator: str | None = None,
    relabel: Relabel | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: Name | Sequence[Name] | None = None,
) -> Dataset:
    """Read data. Whatever had to be assumed is in the result's `notes`.

    Parameters
    ----------
    source
        A file, a folder or an archive; a corpus's name; "hf:ID[:config][:split]"; a Hugging Face
        dataset or a DataFrame; or a list or an array of samples.
    labels
        A label for each sample of a list, an array or a DataFrame.
    text_column, label_column
        A column's name, or its position from 1. Each is found if it is not given. A list of
        text columns, such as a title and a body, is joined into one text.
    feature_columns, ignore_columns
        Columns to use (beside the text, if there is one), and columns to leave out.
    id_column
        The column that names each row.
    group_column
        The column that says which rows belong together, such as a product or an author.
    label_file
        For a folder of texts, a table of file names and labels.
    lines
        Whether each line is a text. In a folder, each file is then a class.
    label_separator
        What stands between the labels of an instance that has several.
    relabel
        Labels to merge or drop: {"1..2": "neg", "3": ""} or ["1..2=neg", "3="].
    encoding, delimiter, sheet
        How to read a file. Each is found if it is not given. A list of sheets is one table.

    Examples
    --------
    >>> load(["Superb", "Dull", "Fine"], [5, 1, 3], relabel=["..2=neg", "4..=pos", "3="]).labels
    ['pos', 'neg']
    """
    given = locals()
    reading = Reading(**{option: given[option] for option in ReadingOptions.__annotations__})
    if isinstance(source, Dataset):
        if labels is not None or reading != Reading():
            raise already_read("Labels and reading options")
        return source
    return _read(source, labels, reading)


def _read(source: Source, labels: Labels | None, reading: Reading) -> Dataset:
    labels = list(labels) if isinstance(labels, Iterator) else labels  # They are read twice.
    data = assemble(read_source(source, labels, reading), reading, source_name(source))
    given = given_labels(source, labels, data.reading.get("label_column"))
    relabelled = list(reading.relabel.values()) if isinstance(reading.relabel, Mapping) else []
    return replace(data, _typed_labels=typed_labels(given) | typed_labels(relabelled))


def already_read(options: str) -> InputError:
    """Return the refusal of `options` that came with a Dataset."""
    return InputError(
        f"{options} cannot change a Dataset, which is already read.",
        fix="Load the original data again, and give the options to that call.",
    )


def load_like(
    source: Source,
    like: tuple[Column, ...],
    labels: Labels | None = None,
    **options: Unpack[ReadingOptions],
) -> Dataset:
    """Load data that has the feature columns `like`, if any, in that order and of those kinds."""
    if isinstance(source, Dataset):
        return match_dataset(source, like) if like else load(source, labels)
    return _read(source, labels, Reading(**options, like=like or None))


def read_inputs(
    source: Source, columns: tuple[Column, ...], **options: Unpack[ReadingOptions]
) -> Dataset:
    """Read `source` for a model that takes `columns`. Any labels are left as they were typed."""
    if isinstance(source, Dataset):
        return replace(match_dataset(source, columns), notes=())
    reading = Reading(**options, like=columns, predicting=True)
    table = read_source(source, None, reading).train
    return replace(read_instances(table, reading), table=None if table.fixed else table)
