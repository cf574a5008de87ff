"""The terms or features that go with each class, by χ² and by mutual information."""

from sentikit.explore.top_terms import Ranking
from sentikit.report.blocks import Blocks, Table, table
from sentikit.report.subject import Subject

_MEASURES = {"chi2": "χ²", "mi": "mutual information"}


def section(subject: Subject) -> Blocks:
    rankings, results = subject.rankings, subject.results
    if not rankings:
        return
    noun = "terms" if results.data.kind == "text" else "features"
    most = 10 if noun == "terms" else 3
    rows = [
        [label, *(_best(ranking, label, most) for ranking in rankings.values())]
        for label in results.labels
    ]
    cuts = " A number is cut in two at its most telling decile." * (noun == "features")
    caption = (
        f"The {noun} that go most with each class, best first.{cuts} This ranking describes all "
        f"{results.data.n_train:,} {'training ' * (results.data.n_test > 0)}instances; no "
        "model uses it."
    )
    header = ["Class", *(f"By {name}" for name in _MEASURES.values())]
    yield Table(f"top-{noun}", caption, table(header, rows, 3), 10)


def in_full(subject: Subject) -> Blocks:
    for by, ranking in subject.rankings.items():
        caption = (
            f"Ranked by {_MEASURES[by]}. A counts the instances with the class and the term, B "
            "with the term alone, C with the class alone and D with neither. χ² has no continuity "
            "correction."
        )
        yield Table(f"ranking-{by}", caption, ranking._table(), 20)


def _best(ranking: Ranking, label: str, most: int) -> str:
    return " · ".join([term.wording for term in ranking if term.label == label][:most])
