"""`summarise`."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Unpack

import numpy as np

from sentikit._io.progress import tell
from sentikit._settings import check_settings
from sentikit._types import Ints
from sentikit.data.dataset import Dataset, take
from sentikit.data.inputs import read_inputs
from sentikit.data.options import Name, ReadingOptions, Relabel, Source
from sentikit.data.schema.roles import find_column
from sentikit.data.table import RawTable
from sentikit.errors import InputError, require_choice, some
from sentikit.explore.breakdown import LabelledRows
from sentikit.explore.checked import read_checked, sample_warnings
from sentikit.explore.correction import Correction
from sentikit.explore.dates import ORDERS
from sentikit.explore.grouping import Grouping, group_by
from sentikit.explore.polarity import sides_of
from sentikit.explore.summary import Summary
from sentikit.explore.topics.clauses import split_clauses
from sentikit.explore.topics.listing import TopicFinder, TopicLists
from sentikit.explore.topics.names import names_in_columns, names_in_texts
from sentikit.explore.topics.tracked import Topics, read_topics
from sentikit.model.answers import Answers
from sentikit.model.loading import is_built_in, load_model
from sentikit.model.model import Model
from sentikit.output.files import writing_to


def summarise(
    data: Source,
    model: Model | str | PathLike[str] | None = None,
    *,
    by: Name | Sequence[Name] = (),
    topics: Topics = (),
    ignore_topics: Sequence[str] = (),
    checked_column: Name | None = None,
    date_order: str | None = None,
    output: str | PathLike[str] | None = None,
    jobs: int | None = None,
    **options: Unpack[ReadingOptions],
) -> Summary:
    """Say how the writers of some reviews feel, about what, and how sure that is.

    Parameters
    ----------
    data
        A file, a DataFrame or a list of texts. It needs no labels.
    model
        A `Model` or its file. The default is the built-in English one, with its neutral class.
    by
        Columns to group by. "Date:month" groups dates; also day, week, quarter and year.
    topics
        Topics to track, as in `{"delivery": ["courier", "next day"]}`.
    ignore_topics
        Words that should not be found as topics.
    checked_column
        A column that a person filled for a random sample of rows. It corrects the shares.
    date_order
        "dmy" or "mdy", for dates such as 03/01/2025 that their column does not settle.
    output
        An xlsx workbook to write: the input with its labels, and a sheet for the summary.
    options
        Reading options, as for `load`. `relabel` applies to the checked column.
    """
    check_settings(jobs=jobs)
    require_choice("date_order", date_order, (*ORDERS, None))
    if unknown := options.keys() - ReadingOptions.__annotations__:
        raise InputError(f"There is no option {some(unknown)}.", fix="See help(summarise).")
    tracked, relabel = read_topics(topics), options.pop("relabel", None)
    if output is not None and Path(output).suffix.lower() != ".xlsx":
        raise InputError(
            f"Cannot write {output}: summarise writes a workbook.",
            fix="End the name with .xlsx. For labels in another format, use predict.",
        )
    with writing_to(output):
        loaded, model_name = _open(model)
        inputs = read_inputs(data, loaded.columns, **options)
        tell(inputs.notes)
        rows = _filled_rows(inputs)
        groupings = _groupings(inputs, [by] if isinstance(by, str | int) else by, date_order)
        answers = loaded.answer(inputs.samples, abstain=0, jobs=jobs)
        labelled = _labelled(inputs, answers, rows, checked_column, relabel)
        lists = _topics(inputs, loaded, answers, rows, tracked, ignore_topics, jobs)
        summary = _summary(inputs, model_name, answers, labelled, groupings, lists)
        summary = replace(summary, _warnings=_warnings(inputs, model, loaded, labelled))
        if output is not None:
            from sentikit.output.workbook import write_workbook
            from sentikit.report.summary.sheet import summary_sheet

            write_workbook(Path(output), inputs, summary.answers, sheets=[summary_sheet(summary)])
    return summary


def _summary(
    inputs: Dataset, model_name: str, answers: Answers, labelled: LabelledRows,
    groupings: list[Grouping], lists: TopicLists,
) -> Summary:  # fmt: skip
    rows, labelled = labelled.rows, replace(labelled, complainers=lists.complainers)
    whole, sides = labelled.groups([])[0], sides_of(answers.classes)
    breakdowns = [labelled.breakdown(grouping) for grouping in groupings]
    crossed = labelled.groups(groupings) if len(groupings) > 1 else None
    signs = [] if sides is None else [*sides.tolist(), 0]  # A class that checks add is neutral.
    filled = set(rows.tolist())
    labels = [label if row in filled else None for row, label in enumerate(answers.labels)]
    return Summary(
        name=inputs.name, model=model_name, instances=len(rows), blank=len(inputs) - len(rows),
        checked=whole.checked, shares=whole.shares, breakdowns=breakdowns,
        groups=crossed or [group for each in breakdowns for group in each.groups],
        complaints=lists.complaints, praise=lists.praise, topics=lists.tracked,
        answers=replace(answers, labels=labels, index=inputs.index),
        _sides=dict(zip(whole.shares, signs, strict=False)),
    )  # fmt: skip


def _open(model: Model | str | PathLike[str] | None) -> tuple[Model, str]:
    """Return the model, and what to call it."""
    if isinstance(model, Model):
        loaded, name = model, "a trained model"
    elif model is None or is_built_in(model):
        loaded = load_model(model, neutral=True)
        name = f"sentikit's built-in model, {model or 'english'}"
    else:
        loaded, name = load_model(model), f"the model {Path(model).name}"
    if loaded._pipeline.multilabel:
        raise InputError(
            "This model gives a text several labels, so they have no shares.",
            fix="Use a model that gives one label, or count the output of predict.",
        )
    return loaded, name


def _filled_rows(inputs: Dataset) -> Ints:
    texts = inputs.samples if inputs.kind == "text" else None
    rows = np.flatnonzero([bool(text.strip()) for text in texts] if texts else [1] * len(inputs))
    if not len(rows):
        raise InputError(
            f"{inputs.name} has no text to summarise.", fix="Name the column with --text-column."
        )
    return rows


def _table(inputs: Dataset, option: str) -> RawTable:
    if inputs.table is None:
        raise InputError(
            f"{inputs.name} has no other columns, so {option} cannot name one.",
            fix="Give a table: a workbook, a CSV file or a DataFrame.",
        )
    return inputs.table


def _groupings(inputs: Dataset, by: Sequence[Name], date_order: str | None) -> list[Grouping]:
    """A column that is grouped by two periods is named with each."""
    made = [group_by(_table(inputs, "--by"), each, date_order) for each in by]
    distinct = list({(each.column, each.period): each for each in made}.values())
    columns = [each.column for each in distinct]
    return [
        replace(each, column=f"{each.column}:{each.period}")
        if each.period and columns.count(each.column) > 1
        else each
        for each in distinct
    ]


def _labelled(
    inputs: Dataset, answers: Answers, rows: Ints, column: Name | None, relabel: Relabel | None
) -> LabelledRows:
    places = {label: place for place, label in enumerate(answers.classes)}
    predicted = np.array([places[label] for label in answers.labels])[rows]
    if column is None:
        if relabel:
            tell(["--relabel is for the labels of --checked-column, so it did nothing."])
        return LabelledRows(answers.classes, rows, predicted, None)
    table = _table(inputs, "--checked-column")
    at = find_column(column, table)
    cells = take(list(table.cells[at]), rows.tolist())
    classes, checked = read_checked(cells, table.column_name(at), answers.classes, relabel)
    f = np.pad(answers.probabilities[rows], ((0, 0), (0, len(classes) - len(places))))
    return LabelledRows(classes, rows, predicted, Correction(f, checked))


def _warnings(inputs: Dataset, given: object, model: Model, labelled: LabelledRows) -> list[str]:
    """Return the reasons to distrust the shares, for those who see only the page or the sheet."""
    warnings = []
    if correction := labelled.correction:
        warnings = sample_warnings(labelled.classes, labelled.predicted, correction.checked)
        tell(warnings)
    return warnings


def _topics(
    inputs: Dataset, model: Model, answers: Answers, rows: Ints, tracked: dict[str, list[str]],
    ignored: Sequence[str], jobs: int | None,
) -> TopicLists:  # fmt: skip
    """Return the complaints, the praise and the tracked topics."""
    if inputs.kind != "text":
        if tracked:
            raise InputError(
                "This model needs more than a text, so it cannot judge a topic.",
                fix="Leave out --topic, or use a model that was trained on text alone.",
            )
        tell(["This model needs more than a text, so there are no complaints or praise."])
        return TopicLists()
    if sides_of(model.labels) is None:
        tell([f"{some(model.labels)} are not sentiments, so there are no complaints or praise."])
    texts, ids = take(inputs.samples, rows.tolist()), take(inputs.ids, rows.tolist())
    names = names_in_texts(texts) | set(names_in_columns(inputs.table) if inputs.table else ())
    names.update(" ".join([ignored] if isinstance(ignored, str) else ignored).lower().split())
    finder = TopicFinder(split_clauses(texts, jobs), ids, model, answers.probabilities[rows], jobs)
    return finder.lists(tracked, names)
