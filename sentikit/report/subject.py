"""What a report is about, and which of its models the figures have room for."""

from dataclasses import dataclass, replace
from functools import cached_property

from sentikit._io.tables import TextTable, shorten
from sentikit._types import Floats, Ints
from sentikit.errors import InputError
from sentikit.evaluation.evaluation import Evaluation
from sentikit.evaluation.predictions import Predictions
from sentikit.explore.top_terms import Ranking, rank_terms

_MOST_FEATURED = 6
_EXCERPT = 200


@dataclass(frozen=True, eq=False)
class Subject:
    """All that a section is given."""

    results: Evaluation
    command: str | None
    excerpts: bool

    @cached_property
    def models(self) -> list[Predictions]:
        """Every outcome but the baseline, unless that is the only one."""
        outcomes = self.results.models.values()
        return [outcome for outcome in outcomes if outcome.role != "baseline"] or list(outcomes)

    @cached_property
    def best(self) -> Predictions:
        """The model that scores highest."""
        return max(self.models, key=lambda outcome: self.results.standings.merits[outcome.id])

    @cached_property
    def featured(self) -> list[Predictions]:
        """All the models, if few. Else the best cell of each; the user's files come first."""
        if len(self.models) <= _MOST_FEATURED:
            return self.models
        best_cells = {self.best.name: self.best}
        for o in sorted(
            self.models, key=lambda o: (o.role != "file", -self.results.standings.merits[o.id])
        ):
            best_cells.setdefault(o.name, o)
        kept = list(best_cells.values())[:_MOST_FEATURED]
        return [outcome for outcome in self.models if outcome in kept]

    @cached_property
    def scored(self) -> list[tuple[Predictions, Floats]]:
        """The featured models that give scores, with those scores."""
        return [
            (o, o.scores) for o in self.featured if o.scores is not None and o.role != "baseline"
        ]

    @cached_property
    def compared(self) -> list[Predictions]:
        """The featured models, then the baseline."""
        return list(
            dict.fromkeys([*self.featured, self.results.models[self.results.standings.baseline]])
        )

    @cached_property
    def featured_first(self) -> list[Predictions]:
        """Every outcome, in the order for a table that the page cuts short."""
        return list(dict.fromkeys([*self.compared, *self.results.models.values()]))

    @cached_property
    def rankings(self) -> dict[str, Ranking]:
        """Each class's best features by "chi2" and by "mi", before any are selected or scaled."""
        results = self.results
        if results.corpus is None:
            return {}
        settings = replace(results._feature_settings, scale=False, keep=None, reduce=None, map=None)
        train, top = results.corpus.training(), 10 if len(results.labels) <= 3 else 5
        try:
            return {by: rank_terms(train, settings, by, top) for by in ("chi2", "mi")}
        except InputError:  # Models that make their own features may run where ours cannot.
            return {}

    @property
    def positive(self) -> int | None:
        """The place of the positive class, of two."""
        positive = self.results.positive
        return None if positive is None else self.results.labels.index(positive)

    def excerpt(self, place: int) -> str:
        """Return the start of a tested text, or nothing where no text may be shown."""
        results = self.results
        if not self.excerpts or results.data.kind != "text" or results.corpus is None:
            return ""
        return shorten(results.corpus.samples[results.split.tested[place]], _EXCERPT)

    def with_texts(self, table: TextTable, places: Ints) -> TextTable:
        """Add the start of each row's text, where texts may be shown."""
        texts = [self.excerpt(place) for place in places.tolist()]
        if not any(texts):
            return table
        rows = [[*row, text] for row, text in zip(table.rows, texts, strict=True)]
        return TextTable([*table.header, "Text"], rows, table.align + "l")

    def label(self, coded: Ints, place: int) -> str:
        """Word one tested instance's label, or its several labels."""
        (named,) = self.results._named(coded[place : place + 1])
        return named if isinstance(named, str) else ", ".join(named) or "(none)"
