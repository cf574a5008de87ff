"""`predict`: label a file, or a stream of lines."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import BinaryIO, Unpack, cast

from sentikit._support.progress import tell
from sentikit._support.validation import check_settings
from sentikit.data.dataset import Dataset
from sentikit.data.decoding import stream_lines
from sentikit.data.options import ReadingOptions, Source
from sentikit.errors import InputError, some
from sentikit.model.answers import Answers, as_rows, column_names
from sentikit.model.declining import Reason, count_reasons, declined_notes
from sentikit.model.model import Model
from sentikit.model.opening import load_model
from sentikit.output.destination import (
    check_same_format,
    write_labelled,
    write_rows,
    writing_to,
)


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
        A `Model`, its file, or the built-in "english" (default), "english-large" or "multilingual".
    output
        A .xlsx, .csv, .tsv, .jsonl or .parquet file to write: the input's columns, then the
        answers. It may not be one of the inputs.
    neutral
        False makes a built-in model choose between "neg" and "pos".
    probabilities
        Write a column for each class. The result always has them.
    columns
        Write only these columns, such as ["id", "label"]. "label" is always the prediction, and
        "Sentiment=label" gives it another name.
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
    from sentikit.data.loading import read_inputs  # `predict_lines` starts sooner without these.
    from sentikit.model.accepting import require_only_reading

    check_settings(abstain=abstain or 0, jobs=jobs)
    require_only_reading(options, data)
    names = column_names(columns)
    if output is None and (keep_format or names):
        raise InputError(
            f"{'--keep-format' if keep_format else 'columns='} shapes a file, but none is named.",
            fix="Add -o FILE, or in Python, output=.",
        )
    with writing_to(output):
        loaded = load_model(model, neutral=neutral)
        inputs = read_inputs(data, loaded.columns, **options)
        tell(inputs.notes)
        if output is not None and keep_format:
            check_same_format(Path(output), inputs)
        answers = loaded.answer(inputs.samples, abstain=abstain, explain=explain, jobs=jobs)
        tell(declined_notes(count_reasons(answers.no_label_because)))
        if output is not None:
            write = partial(write_labelled, Path(output), inputs, answers)
            write(probabilities=probabilities, columns=names, keep_format=keep_format)
    return replace(answers, index=inputs.index, inputs=inputs)


def predict_lines(
    lines: list[str] | BinaryIO,
    model: Model | str | PathLike[str] | None = None,
    *,
    output: str | PathLike[str] | None = None,
    neutral: bool | None = None,
    probabilities: bool = False,
    columns: Sequence[str] | None = None,
    abstain: float | None = None,
    explain: bool = False,
    jobs: int | None = None,
    encoding: str | None = None,
) -> Iterator[Answers]:
    """Label a list of texts, or the lines of a stream such as `sys.stdin.buffer` as they arrive.

    Return the answers a batch at a time; or, with `output`, write them all and return none.
    The arguments are those of `predict`.
    """
    check_settings(abstain=abstain or 0, jobs=jobs)
    names, loaded = column_names(columns), load_model(model, neutral=neutral)
    if not loaded._takes_text:
        raise InputError(
            f"This model takes the columns {some(c.name for c in loaded.columns)}, not a text.",
            fix="Give it a table with those columns.",
        )

    def batches() -> Iterator[Answers]:
        arriving = iter([lines]) if isinstance(lines, list) else stream_lines(lines, encoding)
        done, declined = 0, Counter[Reason]()
        for texts in chain([next(arriving, [])], arriving):  # Even no input gets a header.
            ids = [str(done + line) for line in range(1, len(texts) + 1)]
            answers = loaded.answer(texts, abstain=abstain, explain=explain, jobs=jobs)
            yield replace(answers, inputs=Dataset(texts, [""] * len(texts), ids))
            done, declined = done + len(texts), declined + count_reasons(answers.no_label_because)
        tell(declined_notes(declined))

    if output is None:
        return batches()
    with writing_to(output):
        as_block = partial(as_rows, keep_input=True, probabilities=probabilities, columns=names)
        write_rows(Path(output), (as_block(cast(Dataset, b.inputs), b) for b in batches()))
    return iter(())
