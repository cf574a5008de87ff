"""`audit`."""

from os import PathLike
from pathlib import Path
from typing import Unpack

from sentikit._support.types import Estimator
from sentikit._support.validation import check_settings
from sentikit.data.options import Labels, ReadingOptions, Source
from sentikit.errors import InputError, some
from sentikit.labelling.suspects import Audit, find_suspects
from sentikit.learners.learner import reproducibly
from sentikit.learners.making import make_learner
from sentikit.learners.spec import ModelSpec
from sentikit.model import accepting
from sentikit.output.destination import write_rows, writing_to
from sentikit.output.new_workbook import WrappedText


def audit(
    data: Source,
    labels: Labels | None = None,
    *,
    top: int | None = None,
    output: str | PathLike[str] | None = None,
    model: str | Estimator | None = None,
    seed: int = 0,
    jobs: int | None = None,
    **options: Unpack[ReadingOptions],
) -> Audit:
    """Rank the labels of `data` that are most likely to be wrong.

    Parameters
    ----------
    data, labels
        A `Dataset`, or anything that `load` takes. A test part is audited too.
    top
        How many suspects to keep. By default, every label that the model disagrees with.
    output
        A .xlsx, .csv, .tsv, .jsonl or .parquet file for the suspects, with a column to fill in.
    model
        The model to train in each fold, as for `train`. By default, texts get a blend of linear
        models, and other data gets "auto".
    options
        Reading options, as for `load`.
    """
    check_settings(seed=seed, jobs=jobs, **({} if top is None else {"top": top}))
    reading, unknown = accepting.split_options(options)
    if unknown:
        raise InputError(
            f"There is no option {some(unknown)}.", fix="Give those that `load` takes."
        )
    accepting.require_unread(reading, data)
    learner = None if model is None else make_learner(model, ModelSpec("", seed=seed))
    if learner is not None:
        learner.check_settings()
    with writing_to(output):
        dataset = accepting.read(data, reading, labels=labels)
        with reproducibly():
            result = find_suspects(dataset, learner, top, seed, jobs)
        if output is not None:
            _write(Path(output), result)
    return result


def _write(path: Path, result: Audit) -> None:
    block = {**result._columns(), "corrected": [None] * len(result)}
    write_rows(path, [block | {"text": list(map(WrappedText, block["text"]))}], "Suspects")
