"""What each section of a report is given."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sentikit._support.display import figure, percent, shorten
from sentikit._support.types import Array, Floats
from sentikit.classifiers.traits import Reference
from sentikit.errors import InputError
from sentikit.experiment.candidates import unique
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.model_names import (
    MEASURES,
    Name,
    capitalised,
    feature_noun,
    is_renamed,
    model_names,
)
from sentikit.experiment.results import Results
from sentikit.explore.top_terms import Ranking, rank_terms
from sentikit.learners.metrics import METRIC_NAMES
from sentikit.model.weights import Weights
from sentikit.pages.paths import without_folders
from sentikit.text.masking import mask, term_masker

_MOST_FEATURED = 6
_SHORT = 200  # Characters, in a text that is quoted whole.
_HEAVIEST = 10


@dataclass(frozen=True, eq=False)
class Report:
    """An evaluation, the options of `write_report`, and what several sections share."""

    evaluation: Results
    excerpts: bool = True
    command: str | None = None
    brief: bool = False
    cited: set[Reference] = field(default_factory=set)  # Added as the sections cite them.

    @cached_property
    def models(self) -> list[Predictions]:
        """Every model but the baseline, unless that is the only one."""
        models = list(self.evaluation.models.values())
        return [model for model in models if not model.traits.is_baseline] or models

    @property
    def baseline(self) -> Predictions:
        return self.evaluation.models[self.evaluation.standings.baseline]

    @cached_property
    def best(self) -> Predictions:
        """The first of `models` by the evaluation's metric."""
        return max(self.models, key=lambda model: self.evaluation.standings.merits[model.id])

    @cached_property
    def featured(self) -> list[Predictions]:
        """The models that figures show: all, if few; else each one's best cell, and any files."""
        if len(self.models) <= _MOST_FEATURED:
            return self.models
        merits, best_cells = self.evaluation.standings.merits, {self.best.name: self.best}
        for model in sorted(self.models, key=lambda m: (not m.traits.is_submitted, -merits[m.id])):
            best_cells.setdefault(model.name, model)
        kept = list(best_cells.values())[:_MOST_FEATURED]
        return [model for model in self.models if model in kept]

    @cached_property
    def tabled(self) -> list[Predictions]:
        """The models that tables show: the featured ones and the baseline."""
        return list(dict.fromkeys([*self.featured, self.baseline]))

    @cached_property
    def everything(self) -> list[Predictions]:
        """Every model, with the tabled ones first. A table's CSV file has them all."""
        return list(dict.fromkeys([*self.tabled, *self.evaluation.models.values()]))

    @cached_property
    def scored(self) -> dict[Predictions, Floats]:
        """The scores of the featured models that give any."""
        models = (model for model in self.featured if not model.traits.is_baseline)
        return {model: model.scores for model in models if model.scores is not None}

    @cached_property
    def names(self) -> dict[str, Name]:
        """Each model's readable name, by its id."""
        return model_names(self.evaluation)

    @cached_property
    def ids(self) -> dict[str, str]:
        """Each model's id as the report's files give it: without the folders of any path."""
        short = unique([without_folders(id) for id in self.evaluation])
        return dict(zip(self.evaluation, short, strict=True))

    def title(self, model: Predictions) -> str:
        """Name a model in a table or a figure."""
        return self.names[model.id].title

    def phrase(self, model: Predictions) -> str:
        """Name a model inside a sentence."""
        return self.names[model.id].phrase

    def subject(self, model: Predictions) -> str:
        """Name a model at the start of a sentence."""
        phrase = self.phrase(model)
        return phrase if model.traits.learns and is_renamed(model) else capitalised(phrase)

    def cite(self, reference: Reference) -> str:
        """Add `reference` to the list of references, and return it in brackets."""
        self.cited.add(reference)
        return f"({reference.cited})"

    @property
    def noun(self) -> str:
        """Either "term" or "feature"."""
        return feature_noun(self.evaluation)

    @property
    def metric(self) -> str:
        """The name of the score by which the models are ranked."""
        metric = self.evaluation.plan.ranked_by
        several = metric == "accuracy" and self.evaluation.data.multilabel
        return "subset accuracy" if several else METRIC_NAMES[metric]

    def score(self, model: Predictions) -> str:
        """Format a model's score by that metric."""
        merit = abs(self.evaluation.standings.merits[model.id])
        return percent(merit) if self.evaluation.plan.ranked_by == "accuracy" else figure(merit)

    @property
    def positive(self) -> int | None:
        """The index of the positive class, if there are two."""
        positive = self.evaluation.positive
        return None if positive is None else self.evaluation.labels.index(positive)

    @property
    def instance(self) -> str:
        """One of "text", "image" and "instance"."""
        data = self.evaluation.data
        return "text" if data.kind == "text" else "image" if data.image_shape else "instance"

    @cached_property
    def rankings(self) -> dict[str, Ranking]:
        """Each class's best features by "chi2" and by "mi", before any are selected or scaled."""
        evaluation = self.evaluation
        if evaluation.corpus is None:
            return {}
        raw = replace(evaluation._feature_settings, scale=False, keep=None, reduce=None, map=None)
        train, top = evaluation.corpus.training(), 10 if len(evaluation.labels) <= 3 else 5
        try:
            found = {by: rank_terms(train, raw, by, top) for by in MEASURES}
        except InputError:  # Models that make their own features may run where ours cannot.
            return {}
        for by, ranking in found.items():
            terms = tuple(replace(each, term=self.mask_term(each.term)) for each in ranking)
            found[by] = replace(ranking, terms=terms)
        return found

    @cached_property
    def mask_term(self) -> Callable[[str], str]:
        """Masks the pieces of a phone number or an e-mail address in a term."""
        corpus = self.evaluation.corpus
        if corpus is None or not self.evaluation.data.has_text:
            return mask
        cells = corpus.samples if isinstance(corpus.samples, list) else corpus.samples.flat
        return term_masker([cell for cell in cells if isinstance(cell, str)])

    @cached_property
    def weights(self) -> dict[Predictions, Weights]:
        """Each featured linear model's heaviest weights; or for images, all of them."""
        found, top = {}, None if self.evaluation.data.image_shape else _HEAVIEST
        for model in filter(_may_have_weights, self.featured):
            try:
                weights = self.evaluation.weights(model.id, top)
            except InputError:  # It chose a kernel, or was saved with one.
                continue
            found[model] = replace(weights, terms=list(map(self.mask_term, weights.terms)))
        return found

    def label(self, coded: Array, place: int) -> str:
        """Return one tested instance's label, or its several labels."""
        (named,) = self.evaluation._named(coded[place : place + 1])
        return ", ".join(map(str, named if isinstance(named, list) else [named])) or "(none)"

    def text(self, place: int) -> str:
        """Return a tested text, masked, or nothing where no text may be shown."""
        evaluation = self.evaluation
        if not self.excerpts or evaluation.data.kind != "text" or evaluation.corpus is None:
            return ""
        return mask(evaluation.corpus.samples[evaluation.split.tested[place]])

    def short_text(self, place: int) -> str:
        """Return a tested text only if it is short, since a long one's opening explains little."""
        return shorten(text, _SHORT) if len(text := self.text(place)) <= _SHORT else ""


def is_unsmoothed(model: Predictions) -> bool:
    """Whether it is naive Bayes with α = 0, which can give a class probability zero."""
    return model.traits.weighs_by_ratio and model.settings.get("alpha") == 0


def shared_settings(models: list[Predictions]) -> dict[str, Any]:
    """Return the settings on which all of `models` agree."""
    first = models[0].settings if models else {}
    return {k: v for k, v in first.items() if all(m.settings.get(k) == v for m in models)}


def values_of(models: list[Predictions], setting: str) -> list[str]:
    """Return the values that `setting` has among the models that were fitted here."""
    values = (model.settings.get(setting) for model in models if model.traits.learns)
    return list(dict.fromkeys(value for value in values if isinstance(value, str)))


def _may_have_weights(model: Predictions) -> bool:
    """Spare the refitting of a model that has no weights, or only weights for nameless columns."""
    settings = model.settings
    nameless = settings.get("encoder") or settings.get("reduce")
    if nameless or settings.get("kernel", "linear") != "linear":
        return False
    return model.traits.has_weights
