"""`summarise`."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Block
from sentikit._support.validation import check_settings
from sentikit.data.dataset import Dataset, take
from sentikit.data.dates import ORDERS
from sentikit.data.loading import read_inputs
from sentikit.data.options import Name, ReadingOptions, Source
from sentikit.errors import InputError, require_choice, some
from sentikit.insight.basis import Basis, Choices, find_basis, table_of
from sentikit.insight.breakdown import FilledIn, LabelledRows
from sentikit.insight.changes import Change, Timeline
from sentikit.insight.grouping import Grouping, chosen_groupings, usual_groupings
from sentikit.insight.result import Summary
from sentikit.insight.reviews import quotable
from sentikit.insight.topics.brands import names_in_columns
from sentikit.insight.topics.listing import find_topics
from sentikit.insight.topics.topic import Reviews, Topic, TopicLists
from sentikit.insight.topics.tracked import Topics, read_topics
from sentikit.model.answers import Answers
from sentikit.model.model import Model
from sentikit.model.opening import is_built_in, load_model
from sentikit.output.destination import writing_to
from sentikit.text.masking import mask_ids

_KINDS = {
    "complaints": "complaint",
    "praise": "praise",
    "requests": "request",
    "tracked": "tracked",
}


def summarise(
    data: Source,
    model: Model | str | PathLike[str] | None = None,
    *,
    by: Name | Sequence[Name] = (),
    topics: Topics = (),
    ignore_topics: Sequence[str] = (),
    rating_column: Name | None = None,
    checked_column: Name | None = None,
    date_order: str | None = None,
    output: str | PathLike[str] | None = None,
    jobs: int | None = None,
    **options: Unpack[ReadingOptions],
) -> Summary:
    """Say how the writers of some reviews feel, about what, and what changed.

    Parameters
    ----------
    data
        A file, a DataFrame or a list of texts. It needs no labels.
    model
        A `Model` or its file. The default is the built-in English one, with its neutral class.
    by
        Columns to group by. "Date:month" groups dates; also day, week, quarter and year.
    topics
        Topics to track by meaning, as in `["luggage"]` or `{"delivery": ["courier", "post"]}`.
    ignore_topics
        Words that should not be found as topics.
    rating_column
        The writers' own ratings or sentiment labels, which give the shares. By default such a
        column is looked for; "none" leaves the shares to the model.
    checked_column
        A column that a person filled for a random sample of rows. It corrects the shares.
    date_order
        "dmy", "mdy" or "ymd", for dates such as 03/01/2025 that their column does not settle.
    output
        An xlsx workbook to write: the input with its labels and topics, and the summary.
    options
        Reading options, as for `load`. `relabel` applies to the checked column, or else to a
        named rating column, or else to the model's labels.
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
    if rating_column is None:
        rating_column = options.pop("label_column", None)
    own_model = not (model is None or (not isinstance(model, Model) and is_built_in(model)))
    with writing_to(output):
        loaded, model_name = _open(model)
        inputs = read_inputs(data, loaded.columns, **options)
        tell(inputs.notes)
        by = [by] if isinstance(by, str | int) else by
        chosen = chosen_groupings(table_of(inputs, "--by"), by, date_order) if by else []
        usual = usual_groupings(inputs.table, chosen, date_order) if inputs.table else []
        answers = replace(loaded.answer(inputs.samples, jobs=jobs), index=inputs.index)
        choices = Choices(rating_column, checked_column, relabel, own_model)
        basis = find_basis(inputs, loaded, answers, choices)
        if "id_column" not in inputs.reading:
            shared = replace(inputs, ids=mask_ids(inputs.ids, range(len(inputs))))
        else:
            shared = inputs
        lists = _topics(shared, loaded, basis, tracked, ignore_topics, jobs)
        summary = _summary(shared, model_name, answers, basis, chosen, usual, lists)
        if output is not None:
            from sentikit.insight.summary_sheet import write_summary_workbook

            write_summary_workbook(Path(output), inputs, summary)
    return summary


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


def _topics(
    inputs: Dataset, model: Model, basis: Basis, tracked: dict[str, list[str]],
    ignored: Sequence[str], jobs: int | None,
) -> TopicLists:  # fmt: skip
    """Return the complaints, praise, requests and tracked topics."""
    if inputs.kind != "text":
        if tracked:
            raise InputError(
                "This model needs more than a text, so it cannot judge a topic.",
                fix="Leave out --topic, or use a model that was trained on text alone.",
            )
        tell(["This model needs more than a text, so there are no complaints or praise."])
        return TopicLists()
    if not basis.sides:
        tell([f"{some(model.labels)} are not sentiments, so there are no complaints or praise."])
    if not basis.read.any():
        return TopicLists()
    labelled, places = basis.labelled, np.flatnonzero(basis.read)
    rows = labelled.rows[places].tolist()
    names = set(names_in_columns(inputs.table) if inputs.table else ())
    names.update(" ".join([ignored] if isinstance(ignored, str) else ignored).lower().split())
    signs = np.array([basis.sides.get(label, 0) for label in labelled.classes])
    reviews = Reviews(
        quotable(take(inputs.samples, rows)),
        take(inputs.ids, rows),
        signs[labelled.given[places]],
        None if labelled.ratings is None else labelled.ratings[places],
    )
    lists = find_topics(reviews, model, basis.model_sides, tracked, names, jobs)
    return lists.changed(lambda topic: replace(topic, rows=places[topic.rows]))


def _summary(
    inputs: Dataset, model_name: str, answers: Answers, basis: Basis, chosen: list[Grouping],
    usual: list[Grouping], lists: TopicLists,
) -> Summary:  # fmt: skip
    labelled = replace(basis.labelled, complainers=lists.complainers)
    whole, groupings = labelled.groups([])[0], [*chosen, *usual]
    # Groups and periods are compared by the most negative class, or else by the commonest.
    watched = min(whole.shares, key=lambda c: basis.sides.get(c, -whole.shares[c].share))
    dates = next((each for each in groupings if each.period), None)
    strata = [each for each in groupings if not each.period]
    changes: list[Change] = []
    trend = None
    if dates is not None:
        timeline = Timeline(
            dates.values[:-1], dates.codes[labelled.rows], labelled.crossed(strata)[0],
            labelled.given == labelled.classes.index(watched), basis.read, lists.complainers,
        )  # fmt: skip
        changes, trend = timeline.changes()
        lists = lists.changed(lambda topic: replace(topic, by_period=timeline.rates(topic.rows)))
    rows, mentions = _single_rows(inputs, labelled, dates, lists)
    return Summary(
        name=inputs.name, model=model_name, basis=basis.name, whole=whole, left_out=basis.left_out,
        groups=labelled.groups(chosen) if chosen else [],
        breakdowns=[labelled.breakdown(grouping) for grouping in groupings],
        complaints=lists.complaints, praise=lists.praise, requests=lists.requests,
        topics=lists.tracked, changes=changes, trend=trend, answers=answers, rated=basis.rated,
        filled_in=int(labelled.truth.rows.sum()) if isinstance(labelled.truth, FilledIn) else 0,
        unread=int((~basis.read).sum()), strata=[each.column for each in strata],
        sides=basis.sides, watched=watched, warnings=basis.warnings, rows=rows, mentions=mentions,
    )  # fmt: skip


def _single_rows(
    inputs: Dataset, labelled: LabelledRows, dates: Grouping | None, lists: TopicLists
) -> tuple[Block, Block]:
    """Return a row for each row of the input, and one for each topic of each review."""
    labels: list[str | None] = [None] * len(inputs)
    for row, given in zip(labelled.rows.tolist(), labelled.given.tolist(), strict=True):
        labels[row] = labelled.classes[given]
    periods: list[str | None] = [None] * len(inputs)
    if dates is not None:
        periods = [dates.values[code] or None for code in dates.codes.tolist()]
    topics: list[dict[str, str]] = [{} for _ in labels]
    mentions: list[tuple[Any, ...]] = []
    for name, kind in _KINDS.items():
        own: Sequence[Topic] = getattr(lists, name)
        for topic in own:
            for row, said in zip(labelled.rows[topic.rows].tolist(), topic.labels, strict=True):
                topics[row][topic.name] = said = "request" if kind == "request" else said
                about = periods[row], labels[row], inputs.samples[row]
                mentions.append((inputs.ids[row], topic.name, kind, said, *about))
    header = ("id", "topic", "list", "sentiment", "period", "counted_as", "text")
    return (
        {"id": inputs.ids, "label": labels, "period": periods, "topics": topics},
        {name: [mention[at] for mention in mentions] for at, name in enumerate(header)},
    )
