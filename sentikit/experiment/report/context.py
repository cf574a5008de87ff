"""What each section of a report is given."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from matplotlib.axes import Axes

from sentikit._support.display import figure, percent, shorten
from sentikit._support.types import Array, Floats
from sentikit.classifiers.traits import Reference
from sentikit.errors import InputError
from sentikit.experiment.candidates import unique
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.model_names import as_title, capitalised, is_renamed, model_names
from sentikit.experiment.results import Results
from sentikit.explore.top_terms import Ranking, rank_terms
from sentikit.learners.metrics import METRIC_NAMES
from sentikit.model.weights import TOP_TERMS, Weights
from sentikit.pages.panels import draw_line
from sentikit.pages.paths import without_folders
from sentikit.text.masking import mask, mask_ids, term_masker

_MOST_FEATURED = 6
_SHORT = 200  # Characters, in a text that is quoted whole.


class Report:
    """An evaluation, the options of `write_report`, and what several sections share.

    Attributes
    ----------
    models
        Every model but the baseline, unless that is the only one. `best` leads them by the metric.
    featured
        The models that figures show. Tables show the `tabled` ones, which include the baseline.
    everything
        Every model, with the tabled ones first. A table's CSV file has them all.
    scored
        The scores of the featured models that give any.
    ids
        Each model's id as the report's files give it: without the folders of any path.
    """

    def __init__(
        self,
        result: Results,
        excerpts: bool = True,
        command: str | None = None,
        brief: bool = False,
    ) -> None:
        if "id_column" not in result.data.reading:  # An id may be an e-mail address.
            ids = mask_ids(result.ids, result.split.tested.tolist())
            result = result if ids == result.ids else replace(result, ids=ids)
        self.result, self.excerpts, self.command, self.brief = result, excerpts, command, brief
        self.data, self.labels, self.truth = result.data, result.labels, result.truth
        self.plan, self.split, self.standings = result.plan, result.split, result.standings
        self.cited: set[Reference] = set()  # Added to as the sections cite them.

        every = list(result.models.values())
        self.baseline = result.models[self.standings.baseline]
        self.models = [model for model in every if not model.traits.is_baseline] or every
        self.best = max(self.models, key=self.merit)
        self.featured = self._featured()
        self.tabled = list(dict.fromkeys([*self.featured, self.baseline]))
        self.everything = list(dict.fromkeys([*self.tabled, *every]))
        contenders = (model for model in self.featured if not model.traits.is_baseline)
        self.scored = {model: model.scores for model in contenders if model.scores is not None}
        self.ids = dict(zip(result, unique([without_folders(id) for id in result]), strict=True))

        is_text = self.data.kind == "text"
        self.noun = "term" if is_text else "feature"
        self.instance = "text" if is_text else "image" if self.data.image_shape else "instance"
        self.metric = METRIC_NAMES[self.plan.ranked_by]
        if self.data.multilabel and self.metric == "accuracy":
            self.metric = "subset accuracy"
        self.positive = None if result.positive is None else self.labels.index(result.positive)
        self._phrases = model_names(result, self.noun)

    def _featured(self) -> list[Predictions]:
        """Choose all the models, if few; else any submitted files, and each model's best cell."""
        if len(self.models) <= _MOST_FEATURED:
            return self.models
        best_cells = {self.best.name: self.best}
        for model in sorted(self.models, key=lambda m: (not m.traits.is_submitted, -self.merit(m))):
            best_cells.setdefault(model.name, model)
        kept = list(best_cells.values())[:_MOST_FEATURED]
        return [model for model in self.models if model in kept]

    def phrase(self, model: Predictions) -> str:
        """Name a model inside a sentence."""
        return self._phrases[model.id]

    def subject(self, model: Predictions) -> str:
        """Name a model at the start of a sentence."""
        return self.phrase(model) if is_renamed(model) else capitalised(self.phrase(model))

    def title(self, model: Predictions) -> str:
        """Name a model in a table or a figure."""
        return as_title(model, self.phrase(model))

    def merit(self, model: Predictions) -> float:
        """Return a model's score by the metric. Higher is better, so an error is negated."""
        return self.standings.merits[model.id]

    def score(self, model: Predictions) -> str:
        """Format a model's score by the metric."""
        return (percent if self.plan.ranked_by == "accuracy" else figure)(abs(self.merit(model)))

    def cite(self, reference: Reference) -> str:
        """Add `reference` to the list of references, and return it in brackets."""
        self.cited.add(reference)
        return f"({reference.cited})"

    def draw(self, axes: Axes, model: Predictions, x: Floats, y: Floats, **style: Any) -> None:
        """Draw a model's line, which has the same look in every figure."""
        draw_line(axes, x, y, self.title(model), self.everything.index(model), **style)

    def label(self, coded: Array, place: int) -> str:
        """Return one tested instance's label, or its several labels."""
        (named,) = self.result._named(coded[place : place + 1])
        return ", ".join(map(str, named if isinstance(named, list) else [named])) or "(none)"

    def text(self, place: int) -> str:
        """Return a tested text, masked, or nothing where no text may be shown."""
        if not self.excerpts or self.data.kind != "text" or self.result.corpus is None:
            return ""
        return mask(self.result.corpus.samples[self.split.tested[place]])

    def short_text(self, place: int) -> str:
        """Return a tested text only if it is short, since a long one's opening explains little."""
        return shorten(text, _SHORT) if len(text := self.text(place)) <= _SHORT else ""

    def term(self, term: str) -> str:
        """Fit a term into a table, masking any piece of a phone number or an e-mail address."""
        return shorten(self._mask_term(term), 40)

    @cached_property
    def _mask_term(self) -> Callable[[str], str]:
        corpus = self.result.corpus
        if corpus is None or not self.data.has_text:
            return mask
        cells = corpus.samples if isinstance(corpus.samples, list) else corpus.samples.flat
        return term_masker([cell for cell in cells if isinstance(cell, str)])

    @cached_property
    def rankings(self) -> list[Ranking]:
        """Each class's best features by χ², then by MI, before any are selected or scaled."""
        if self.result.corpus is None:
            return []
        raw = replace(self.result._feature_settings, scale=False, keep=None, reduce=None, map=None)
        train, top = self.result.corpus.training(), 10 if len(self.labels) <= 3 else 5
        try:
            found = [rank_terms(train, raw, by, top) for by in ("chi2", "mi")]
        except InputError:  # Models that make their own features may run where ours cannot.
            return []
        masked = (tuple(replace(each, term=self.term(each.term)) for each in own) for own in found)
        return [Ranking(terms, train.classes) for terms in masked]

    @cached_property
    def weights(self) -> dict[Predictions, Weights]:
        """Each featured linear model's heaviest weights; or for images, all of them."""
        found, top = {}, None if self.instance == "image" else TOP_TERMS
        for model in filter(_may_have_weights, self.featured):
            with suppress(InputError):  # It chose a kernel, or was saved with one.
                found[model] = self.result.weights(model.id, top)
        return found

    def heaviest(
        self, model: Predictions, label: str, most: int = TOP_TERMS
    ) -> list[tuple[str, float]]:
        """Return the terms that count most for a class in one of `weights`, with their weights."""
        own = self.weights[model]
        top = own.top(label, most) if label in own.labels else []
        return [(self.term(term), weight) for term, weight in top]


def is_unsmoothed(model: Predictions) -> bool:
    """Whether it is naive Bayes with α = 0, which can give a class probability zero."""
    return model.traits.weighs_by_ratio and model.settings.get("alpha") == 0


def _may_have_weights(model: Predictions) -> bool:
    """Spare the refitting of a model that has no weights, or only weights for nameless columns."""
    nameless = model.settings.get("encoder") or model.settings.get("reduce")
    linear = model.settings.get("kernel", "linear") == "linear"
    return model.traits.has_weights and linear and not nameless
