"""`summarise`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Unpack

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Ints
from sentikit._support.validation import check_settings
from sentikit.data.dataset import Dataset, take
from sentikit.data.dates import ORDERS
from sentikit.data.loading import read_inputs
from sentikit.data.options import Name, Reading, ReadingOptions, Relabel, Source
from sentikit.data.schema.classes import find_classes
from sentikit.data.schema.roles import find_column
from sentikit.data.table import RawTable
from sentikit.errors import InputError, require_choice, some
from sentikit.insight.breakdown import LabelledRows
from sentikit.insight.checked import Checks, read_checked, sample_warnings, without_training_rows
from sentikit.insight.grouping import Grouping, group_by
from sentikit.insight.reviews import first_rows, quotable
from sentikit.insight.share_correction import Correction
from sentikit.insight.summary import Summary
from sentikit.insight.topics.brands import names_in_columns
from sentikit.insight.topics.listing import Reviews, TopicLists, find_topics
from sentikit.insight.topics.tracked import Topics, read_topics
from sentikit.model.answers import Answers
from sentikit.model.declining import MULTILINGUAL_HINT
from sentikit.model.direction import are_stars, direction_of, scale_of, sides_of, unclear_direction
from sentikit.model.model import Model
from sentikit.model.opening import is_built_in, load_model
from sentikit.output.destination import writing_to
from sentikit.text.masking import mask_ids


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
        "dmy", "mdy" or "ymd", for dates such as 03/01/2025 that their column does not settle.
    output
        An xlsx workbook to write: the input with its labels, and a sheet for the summary.
    options
        Reading options, as for `load`. `relabel` applies to the checked column, or
        without one to the model's labels.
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
        groupings = _groupings(inputs, [by] if isinstance(by, str | int) else by, date_order)
        answers = replace(loaded.answer(inputs.samples, jobs=jobs), index=inputs.index)
        at = checked_column
        at = None if at is None else find_column(at, _table(inputs, "--checked-column"))
        first = first_rows(inputs, at)
        rows, left_out = _counted_rows(inputs.name, answers, first)
        checks = None if at is None else _checks(inputs, at, loaded, rows, first, relabel)
        if checks and inputs.kind == "text" and not (model is None or is_built_in(model)):
            unseen = without_training_rows(
                checks.checked, loaded, take(inputs.samples, rows.tolist())
            )
            checks = replace(checks, checked=unseen)
        sides = _sides(inputs, answers, rows, checks, relabel)
        lists = _topics(inputs, loaded, sides, answers, rows, tracked, ignore_topics, jobs)
        labelled = replace(_labelled(answers, rows, checks), complainers=lists.complainers)
        summary = _summary(
            inputs.name, model_name, answers, left_out, labelled, groupings, lists, sides
        )
        if output is not None:
            from sentikit.insight.summary_sheet import summary_sheet
            from sentikit.output.labelled_workbook import write_workbook

            write_workbook(Path(output), inputs, summary.answers, sheets=[summary_sheet(summary)])
    return summary


def _summary(
    name: str, model_name: str, answers: Answers, left_out: dict[str, int], labelled: LabelledRows,
    groupings: list[Grouping], lists: TopicLists, sides: Ints | None,
) -> Summary:  # fmt: skip
    whole, warnings = labelled.groups([])[0], []
    breakdowns = [labelled.breakdown(grouping) for grouping in groupings]
    crossed = labelled.groups(groupings) if len(groupings) > 1 else None
    signs = [] if sides is None else [*sides.tolist(), 0]  # A class that checks add is neutral.
    if correction := labelled.correction:
        tell(warnings := sample_warnings(labelled.classes, labelled.predicted, correction.checked))
    return Summary(
        name=name, model=model_name, instances=whole.instances, left_out=left_out,
        checked=whole.checked, shares=whole.shares, breakdowns=breakdowns,
        groups=crossed or [group for each in breakdowns for group in each.groups],
        complaints=lists.complaints, praise=lists.praise, topics=lists.tracked, answers=answers,
        _sides=dict(zip(whole.shares, signs, strict=False)), _warnings=warnings,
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
    return loaded._with_text_labels(), name


def _counted_rows(name: str, answers: Answers, first: Ints) -> tuple[Ints, dict[str, int]]:
    """Return the rows that count, and the number left out for each reason.

    Many who fill in a survey write nothing, so only the rows with an answer must be mostly read.
    """
    reasons = [
        reason or ("copy" if original != row else None)
        for row, (reason, original) in enumerate(
            zip(answers.no_label_because, first.tolist(), strict=True)
        )
    ]
    rows = np.flatnonzero([reason is None for reason in reasons])
    left_out = Counter(filter(None, reasons))
    foreign, unknown = left_out["other language"], left_out["no known terms"]
    if foreign + unknown > len(rows) + left_out["copy"]:
        raise InputError(
            f"The model cannot read most of {name}: {foreign:,} of its texts are in another "
            f"language, and {unknown:,} have no word that the model knows.",
            fix=f"{MULTILINGUAL_HINT} If the wrong column was read, give --text-column.",
        )
    if not len(rows):
        raise InputError(
            f"{name} has no review to summarise: every row is blank, or a non-answer such as N/A.",
            fix="Name the column of reviews with --text-column.",
        )
    return rows, dict(left_out.most_common())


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


def _checks(
    inputs: Dataset, column: int, model: Model, rows: Ints, first: Ints, relabel: Relabel | None
) -> Checks:
    """Read the checked column. A check of a copy counts for its review."""
    table = _table(inputs, "--checked-column")
    typed = zip(first.tolist(), table.cells[column], strict=True)
    filled = {row: cell for row, cell in typed if cell.strip()}
    cells, samples = (
        [filled.get(row, "") for row in rows.tolist()],
        take(inputs.samples, rows.tolist()),
    )
    return read_checked(cells, table.column_name(column), model, samples, relabel)


def _sides(
    inputs: Dataset, answers: Answers, rows: Ints, checks: Checks | None, relabel: Relabel | None
) -> Ints | None:
    """Say which of the model's labels are negative and which positive, if they are sentiments."""
    labels = answers.classes
    if relabel and not checks:
        names = find_classes(Counter(labels), Reading(relabel=relabel), "The model").labels
        return sides_of([str(names.get(label, "neutral")) for label in labels])
    if (scale := scale_of(labels)) is None or are_stars(labels):
        return sides_of(labels)
    direction = checks.direction if checks else 0
    if not direction and inputs.kind == "text":
        values = scale[answers.probabilities[rows].argmax(axis=1)]
        direction = direction_of(values, take(inputs.samples, rows.tolist()))
    if not direction and inputs.kind == "text":
        raise unclear_direction(labels, "the model's")
    return sides_of(labels, direction)


def _labelled(answers: Answers, rows: Ints, checks: Checks | None) -> LabelledRows:
    places = {label: place for place, label in enumerate(answers.classes)}
    predicted = np.array([places[answers.labels[row]] for row in rows.tolist()])
    if checks is None:
        return LabelledRows(answers.classes, rows, predicted, None)
    f = np.pad(answers.probabilities[rows], ((0, 0), (0, len(checks.classes) - len(places))))
    return LabelledRows(checks.classes, rows, predicted, Correction(f, checks.checked))


def _topics(
    inputs: Dataset, model: Model, sides: Ints | None, answers: Answers, rows: Ints,
    tracked: dict[str, list[str]], ignored: Sequence[str], jobs: int | None,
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
    if sides is None:
        tell([f"{some(model.labels)} are not sentiments, so there are no complaints or praise."])
    texts, ids = quotable(take(inputs.samples, rows.tolist())), take(inputs.ids, rows.tolist())
    if "id_column" not in inputs.reading:
        ids = mask_ids(ids, rows.tolist())
    names = set(names_in_columns(inputs.table) if inputs.table else ())
    names.update(" ".join([ignored] if isinstance(ignored, str) else ignored).lower().split())
    signs = np.zeros(len(model.labels), np.int64) if sides is None else sides
    sentiment = signs[answers.probabilities[rows].argmax(axis=1)]
    return find_topics(Reviews(texts, ids, sentiment), model, sides, tracked, names, jobs)
