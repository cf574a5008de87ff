"""`summarise`, and the `Summary` that it returns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from sentikit._support.display import Paragraph, ShownAsParagraphs, counted
from sentikit._support.progress import tell
from sentikit._support.validation import check_settings
from sentikit.data.dataset import Dataset
from sentikit.data.dates import ORDERS
from sentikit.data.loading import read_inputs
from sentikit.data.options import Name, ReadingOptions, Source
from sentikit.data.table import Format, RawTable
from sentikit.errors import InputError, require_choice, some
from sentikit.insight import tables, wording
from sentikit.insight.changes import Timeline, is_verdict
from sentikit.insight.findings import Findings
from sentikit.insight.grouping import Grouping, chosen_groupings, combinations, usual_groupings
from sentikit.insight.reviews import Choices, Reviews, find_reviews
from sentikit.insight.shares import Breakdown, find_groups
from sentikit.insight.topics.ideas import names_in_columns
from sentikit.insight.topics.listing import Topic, find_topics
from sentikit.insight.topics.tracked import Topics, read_topics
from sentikit.model.model import Model
from sentikit.model.opening import is_built_in, load_model
from sentikit.output.destination import writing_to
from sentikit.text.masking import mask_ids

if TYPE_CHECKING:
    from pandas import DataFrame

_QUOTED_COMPLAINTS = 3


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Summary(Findings, ShownAsParagraphs):
    """How customers feel, about what, and what changed.

    Attributes
    ----------
    basis
        What the shares rest on: the file's "ratings" or "labels", "checked" rows, or the "model".
    groups, breakdowns
        The shares for each combination of the values of `by`, and for each column on its own.
    complaints, praise, requests, topics
        The topics that were found, and those that were asked for, commonest first.
    changes, trend
        Each period against the one before, and the recent periods against as many before them.
    answers
        The model's answer for every row. A declined row's label is None.
    """

    def to_dict(self) -> dict[str, Any]:
        """Return what `sentikit summarise --json` prints."""
        columns, _ = self.single_rows()
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        return self.figures() | {"rows": rows}

    def to_frame(self, of: str = "shares") -> "DataFrame":
        """Return "shares" (a row for each label in each group), "reviews" or reviews' "topics"."""
        import pandas

        require_choice("of", of, ("shares", "reviews", "topics"))
        if of == "reviews":
            return pandas.DataFrame(self.single_rows()[0], self.answers.index)
        if of == "topics":
            return pandas.DataFrame(self.single_rows()[1])
        groups = self.groups or [self.whole]
        keys = [(*group.by.values(), label) for group in groups for label in group.shares]
        rows = [{"instances": g.instances, **vars(s)} for g in groups for s in g.shares.values()]
        index = pandas.MultiIndex.from_tuples(keys, names=[*groups[0].by, "label"])
        return pandas.DataFrame(rows, index if self.groups else index.get_level_values(0))

    def write_report(self, folder: str | PathLike[str], *, title: str | None = None) -> Path:
        """Write the manager's page as report.html and report.md; return the path of the latter."""
        from sentikit.insight.manager_page import write_summary

        return write_summary(self, Path(folder), title)

    def _paragraphs(self) -> Iterator[Paragraph]:
        yield [f"{lead} {text}" for lead, text in wording.headlines(self)]
        if not self.breakdowns:
            yield tables.shares_table(self, [self.whole])
        for number, breakdown in enumerate(self.breakdowns):
            groups = tables.shown_groups(breakdown)
            yield tables.shares_table(self, groups if number else [self.whole, *groups])
            if len(groups) < len(breakdown.groups):
                which = "latest" if breakdown.period else "largest"
                whole = counted(len(breakdown.groups), breakdown.period or "group")
                yield [f"These are the {which} {len(groups)} of {whole}."]
        for kind, topics in self.lists.items():
            if topics:
                yield tables.topics_table(self, kind)
                quoted = topics[:_QUOTED_COMPLAINTS] if kind == "complaints" else []
                yield [f'{each.name}: "{text}"' for each in quoted for _, text in each.quotes[:1]]
        yield [wording.trust(self)]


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
    by = [by] if isinstance(by, str | int) else by
    ignored = [ignore_topics] if isinstance(ignore_topics, str) else ignore_topics
    built_in = model is None or (not isinstance(model, Model) and is_built_in(model))
    choices = Choices(rating_column, checked_column, relabel, own_model=not built_in)
    with writing_to(output):
        loaded, model_name = _open(model, built_in)
        inputs = read_inputs(data, loaded.columns, **options)
        tell(inputs.notes)
        table = _table(inputs, needed=bool(by) or checked_column is not None)
        chosen = chosen_groupings(table, by, date_order)
        usual = usual_groupings(table, chosen, date_order)
        answers = replace(loaded.answer(inputs.samples, jobs=jobs), index=inputs.index)
        named_ids = "id_column" in inputs.reading
        ids = inputs.ids if named_ids else mask_ids(inputs.ids, range(len(inputs)))
        masked = replace(inputs, ids=ids, table=None)
        reviews = find_reviews(masked, table, loaded, answers, choices)
        not_topics = {*names_in_columns(table), *" ".join(ignored).lower().split()}
        lists = find_topics(reviews, loaded, tracked, not_topics, jobs)
        summary = _summary(reviews, model_name, chosen, usual, lists)
        if output is not None:
            from sentikit.insight.summary_sheet import write_summary_workbook

            write_summary_workbook(Path(output), inputs, summary)
    return summary


def _table(inputs: Dataset, needed: bool) -> RawTable:
    """Return the input's columns. Data with none, such as a fastText file, may have labels."""
    if inputs.table is None and needed:
        raise InputError(
            f"{inputs.name} has no other columns for --by or --checked-column to name.",
            fix="Give a table: a workbook, a CSV file or a DataFrame.",
        )
    labels = list(map(str, inputs.labels))
    return inputs.table or RawTable(inputs.name, Format.TEXTS, ["label"], [labels])


def _open(model: Model | str | PathLike[str] | None, built_in: bool) -> tuple[Model, str]:
    """Return the model, and what to call it."""
    if isinstance(model, Model):
        loaded, name = model, "a trained model"
    elif built_in:
        loaded, name = load_model(model), f"sentikit's built-in model, {model or 'english'}"
    else:
        loaded, name = load_model(model), f"the model {Path(str(model)).name}"
    if loaded._pipeline.multilabel:
        raise InputError(
            "This model gives a text several labels, so they have no shares.",
            fix="Use a model that gives one label, or count the output of predict.",
        )
    return loaded._with_text_labels(), name


def _summary(
    reviews: Reviews,
    model_name: str,
    chosen: list[Grouping],
    usual: list[Grouping],
    lists: dict[str, list[Topic]],
) -> Summary:
    """Work out the figures for each group and each period."""
    complainers = {topic.name: topic.rows for topic in lists["complaints"]}
    (whole,) = find_groups(reviews, [], complainers)
    # Groups and periods are compared by the most negative class, or else by the commonest.
    watched = min(whole.shares, key=lambda c: reviews.sides.get(c, -whole.shares[c].share))
    groupings, is_watched = chosen + usual, reviews.given == reviews.classes.index(watched)
    # Reviews with the same verdict hardly differ, so comparing within it would hide every change.
    strata = [g for g in groupings if not (g.period or is_verdict(g, reviews, is_watched))]
    changes, trend = None, None
    if dates := next((each for each in groupings if each.period), None):
        timeline = Timeline(
            names=dates.values[:-1],
            period=dates.codes[reviews.rows],
            stratum=combinations(strata, reviews.rows)[0],
            watched=is_watched,
            written=np.arange(len(reviews.rows)) < reviews.written,
            complainers=complainers,
        )
        changes, trend = timeline.changes()
        for topics in lists.values():
            topics[:] = [replace(topic, by_period=timeline.rates(topic.rows)) for topic in topics]
    known: dict[str, Any] = vars(reviews) | lists
    return Summary(
        **known,
        model=model_name,
        whole=whole,
        groups=find_groups(reviews, chosen, complainers) if chosen else [],
        breakdowns=[
            Breakdown(**vars(each), groups=find_groups(reviews, [each], complainers))
            for each in groupings
        ],
        changes=changes or [],
        trend=trend,
        strata=[each.column for each in strata],
        watched=watched,
    )
