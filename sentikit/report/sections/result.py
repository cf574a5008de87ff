"""The headline scores, and who won."""

from dataclasses import replace

from sentikit.report import terminal as headline
from sentikit.report.blocks import Blocks, Table, Text
from sentikit.report.subject import Subject

_MOST_ROWS = 13
_IGNORED = (
    "The intervals and the test treat the tested instances as independent and the fitted models "
    "as fixed. They ignore the variation that other training data or another seed would bring"
)


def section(subject: Subject) -> Blocks:
    results, table = subject.results, headline.scores_table(subject.results)
    caption = (
        f"Scores on {len(results.ids):,} instances ({results.split.describe()}), with Wilson "
        "intervals. The baseline always gives the commonest answer of its training part."
    )
    if results.data.multilabel:
        caption += " Subset accuracy is the share of instances whose labels are all right."
    if len(table.rows) <= _MOST_ROWS:
        yield Table("result", caption, table)
    else:
        rows = dict(zip(results.models.values(), table.rows, strict=True))
        table = replace(table, rows=[rows[outcome] for outcome in subject.featured_first])
        which = "the best cell of each model" if results.plan.vary else "the best models"
        caption += f" This table and the figures show {which}."
        yield Table("result", caption, table, len(subject.compared))
    yield Text("", lead=headline.verdict(results))
    overlap = ", and that the folds' training parts overlap" * (results.split.n_folds > 1)
    yield Text(f"{_IGNORED}{overlap}.")
