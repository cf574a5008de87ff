"""`predict` and `predict_shards`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from sentikit._io.progress import tell
from sentikit._settings import check_settings
from sentikit.data.dataset import Dataset
from sentikit.data.inputs import read_inputs
from sentikit.data.options import Reading, ReadingOptions, Source
from sentikit.errors import InputError, require_choice, some
from sentikit.model.answers import Answers
from sentikit.model.declining import count_reasons, declined_notes
from sentikit.model.labels import sentiment_of
from sentikit.model.loading import load_model
from sentikit.model.model import Model
from sentikit.model.rows import column_names
from sentikit.output.files import check_same_format, write_labelled, writing_to

if TYPE_CHECKING:
    from distributed import Client


def predict(
    data: Source,
    model: Model | str | PathLike[str] | None = None,
    *,
    output: str | PathLike[str] | None = None,
    neutral: bool | None = None,
    probabilities: bool = False,
    columns: Sequence[str] | None = None,
    keep_format: bool = False,
    abstain: float | None = None,
    explain: bool = False,
    jobs: int | None = None,
    **options: Unpack[ReadingOptions],
) -> Answers:
    """Label every text or row of `data`, which is anything that `load` takes.

    Parameters
    ----------
    model
        A `Model`, its file, or the built-in "english" (the default) or "english-large".
    output
        A .xlsx, .csv, .tsv, .jsonl or .parquet file to write: the input's columns, then the
        answers. It may not be one of the inputs.
    neutral
        False makes a built-in model choose between "neg" and "pos".
    probabilities
        Write a column for each class. The result always has them.
    columns
        Write only these columns, such as ["id", "label"]. "label" is always the prediction.
    keep_format
        Write a CSV file with the input's own separator, encoding, line ends and columns.
    abstain
        Also give no label where the confidence is below this. 0 labels every row, even those that
        the model would decline, such as blank ones: see `Model.answer`.
    explain
        Also give the terms for and against each label.
    options
        Reading options, as for `load`.

    Examples
    --------
    >>> predict(["A delight from start to finish", "Dull and far too long"]).labels
    ['pos', 'neg']
    """
    check_settings(abstain=abstain or 0, jobs=jobs)
    _check_reading(options, data)
    names = column_names(columns)
    if output is None and (keep_format or names):
        raise InputError(
            f"{'--keep-format' if keep_format else 'columns='} shapes a file, but none is named.",
            fix="Add -o FILE, or in Python, output=.",
        )
    with writing_to(output):
        loaded = _open(model, neutral)
        inputs = read_inputs(data, loaded.columns, **options)
        tell(inputs.notes)
        if output is not None and keep_format:
            check_same_format(Path(output), inputs)
        answers = loaded.answer(inputs.samples, abstain=abstain, explain=explain, jobs=jobs)
        tell(declined_notes(count_reasons(answers.no_label_because)))
        if output is not None:
            write_labelled(
                Path(output), inputs, answers, probabilities=probabilities, columns=names,
                keep_format=keep_format,
            )  # fmt: skip
    return replace(answers, index=inputs.index, inputs=inputs)


def predict_shards(
    data: str | PathLike[str],
    model: Model | str | PathLike[str] | None,
    output: str | PathLike[str],
    *,
    client: "Client",
    format: str = "csv",
    neutral: bool | None = None,
    probabilities: bool = False,
    columns: Sequence[str] | None = None,
    abstain: float | None = None,
    explain: bool = False,
    **options: Unpack[ReadingOptions],
) -> list[Path]:
    """Label a file, folder or glob of shards on a Dask cluster. Return the files written, in order.

    Parameters
    ----------
    output
        A new or empty folder. It gets one file for each partition, as "csv", "tsv" or "jsonl".
    client
        A `distributed.Client`, whose workers see `data` and `output` at the same paths.

    The rest is as for `predict`.
    """
    from sentikit.distributed.predicting import Request, predict_all

    check_settings(abstain=abstain or 0)
    require_choice("format", format, ("csv", "tsv", "jsonl"))
    _check_reading(options, data)
    names, loaded = column_names(columns), _open(model, neutral)
    reading = Reading(**options, like=loaded.columns, predicting=True)
    request = Request(Path(output), f".{format}", abstain, explain, probabilities, names)
    return predict_all(client, loaded, data, reading, request)


def _open(model: Model | str | PathLike[str] | None, neutral: bool | None) -> Model:
    if not isinstance(model, Model):
        return load_model(model, neutral=neutral)
    if neutral is not None and neutral != ("neutral" in map(sentiment_of, model.labels)):
        raise InputError(
            f"neutral={neutral} cannot change a model that is already open.",
            fix=f"Give the built-in model's name, or open it with load_model(neutral={neutral}).",
        )
    return model


def _check_reading(options: Mapping[str, Any], data: Source) -> None:
    if unknown := options.keys() - ReadingOptions.__annotations__:
        raise InputError(
            f"There is no option {some(sorted(unknown))}.", fix="Give those that `load` takes."
        )
    if options and isinstance(data, Dataset):
        from sentikit.data.loading import already_read

        raise already_read(some(options))
