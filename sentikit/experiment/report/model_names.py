"""Readable names for models and their settings, such as "Perceptron (polynomial kernel)"."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from sentikit._support.display import counted
from sentikit.experiment.candidates import unique
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.results import Results
from sentikit.learners.spec import plain
from sentikit.pages.paths import without_folders

MEASURES = {"chi2": "χ²", "mi": "MI"}

# What a setting is called on an axis, or before its value. Others go by their own names.
_SETTINGS = {
    "alpha": "smoothing α", "beta": "β", "gamma": "γ", "coef0": "kernel offset",
    "tol": "tolerance", "max_epochs": "epoch limit", "random_state": "seed",
    "min_df": "minimum document frequency", "strong": "weight of strong words",
    "keep": "features kept", "labelled": "labelled training instances", "reduce": "components",
    "ngrams": "n-gram length", "select": "ranking", "stem": "stemmer", "weight": "term weighting",
    "min_count": "minimum count",
    "tokens": "tokeniser", "multiclass": "multi-class method", "unlabelled_weight": "λ",
}  # fmt: skip
# The values that have a phrase of their own.
_PHRASES: dict[str, dict[str | bool | None, str]] = {
    "multiclass": {"ovr": "one-vs-rest", "ovo": "one-vs-one"},
    "weight": {"presence": "presence", "count": "counts", "tfidf": "tf-idf"},
    "kernel": {"linear": "linear", "poly": "polynomial kernel", "rbf": "RBF kernel"},
    "negation": {True: "negation marked", False: "negation unmarked"},
    "averaged": {True: "averaged", False: "not averaged"},
    "shuffle": {True: "shuffled", False: "in a fixed order"},
    "scale": {True: "standardised", False: "not standardised"},
    "normalise": {True: "unit rows", False: "raw rows"},
    "class_weight": {"balanced": "balanced class weights", None: "no class weights"},
    "map": {"poly2": "degree-2 map", None: "no map"},
    "stem": {None: "unstemmed"},
    "reduce": {None: "not reduced"},
    "labelled": {None: "all labels"},
    "encoder": {None: "bag of words"},
    "solver": {"gd": "gradient descent", "sgd": "stochastic gradient descent"},
}
_TEMPLATES = {
    "alpha": "α = {}", "labelled": "{} labels", "reduce": "{} components", "file": "{}",
    "tokens": "tokens: {}", "stem": "stemmer: {}", "loss": "{} loss", "encoder": "{} encoder",
    "start_from": "started from {}", "schedule": "{} schedule",
}  # fmt: skip
_NGRAMS = {(1, 1): "unigrams", (2, 2): "bigrams", (1, 2): "unigrams and bigrams"}


@dataclass(frozen=True)
class Name:
    """A model's name for a table or the start of a sentence, and for inside a sentence."""

    title: str
    phrase: str

    @classmethod
    def of(cls, phrase: str) -> "Name":
        """Make both forms of one of our own phrases."""
        return cls(capitalised(phrase.removeprefix("the ")), phrase)

    def __add__(self, ending: str) -> "Name":
        return Name(self.title + ending, self.phrase + ending)


def model_names(evaluation: Results) -> dict[str, Name]:
    """Return a different name for each model, by its id."""
    names = {id: model_name(evaluation, model) for id, model in evaluation.models.items()}
    titles = unique([name.title for name in names.values()])
    numbers = (new.removeprefix(old.title) for new, old in zip(titles, names.values(), strict=True))
    return {id: names[id] + number for id, number in zip(names, numbers, strict=True)}


def model_name(evaluation: Results, model: Predictions, without: Collection[str] = ()) -> Name:
    """Name `model`, with the settings that set it apart, other than those in `without`."""
    given, settings = without_folders(model.name), dict(model.varied)
    name = Name.of(own_name(model))
    if not model.traits.learns:
        return name
    if is_renamed(model):
        name = Name(given, given)
    else:
        settings = _distinctive(evaluation, model) | settings
    if start := model.settings.get("start_from"):
        settings["start_from"] = start
    if "select" in settings and "keep" not in without:
        settings["keep"] = model.settings.get("keep")
    kept = {k: as_used(evaluation, k, value) for k, value in settings.items() if k not in without}
    return name + f" ({describe(kept, feature_noun(evaluation))})" if kept else name


def as_used(evaluation: Results, setting: str, value: Any) -> Any:
    """Cut a number of labels down to what the training parts have, on average."""
    if setting != "labelled" or value is None:
        return value
    return round(fmean(min(value, len(part)) for part in evaluation.split.trained))


def own_name(model: Predictions) -> str:
    """Return what a model calls itself, such as "logistic regression"."""
    return without_folders(model.learner.describe(2)[0].name)


def is_renamed(model: Predictions) -> bool:
    """Whether the user gave the model a name of their own."""
    return model.name.partition(":")[0].strip() != model.learner.spec.name


def feature_noun(evaluation: Results) -> str:
    """Return what one feature of the data is called."""
    return "term" if evaluation.data.kind == "text" else "feature"


def describe(settings: Mapping[str, Any], noun: str = "feature") -> str:
    """Put `settings` into words.

    >>> describe({"select": "chi2", "keep": 10_000, "C": 0.1}, "term")
    'top 10,000 terms by χ², C = 0.1'
    """
    phrases = []
    for setting, value in settings.items():
        if setting == "keep":
            by = f" by {MEASURES[settings['select']]}" if "select" in settings else ""
            phrases.append(f"top {counted(value, noun)}{by}" if value else f"all {noun}s{by}")
        elif setting != "select":
            phrases.append(_phrase(setting, plain(value)))
        elif "keep" not in settings:
            phrases.append(f"{noun}s ranked by {MEASURES[value]}")
    return ", ".join(phrases)


def setting_name(setting: str) -> str:
    """Return what a setting is called."""
    return _SETTINGS.get(setting, setting.replace("_", " "))


def capitalised(phrase: str) -> str:
    """Raise the first letter, and leave the others."""
    return phrase[:1].upper() + phrase[1:]


def _phrase(setting: str, value: Any) -> str:
    if setting == "ngrams":
        lengths = value if isinstance(value, list) else str(value).split("-")
        low, high = int(lengths[0]), int(lengths[-1])
        return _NGRAMS.get(
            (low, high), f"{low}-grams" if low == high else f"{low}- to {high}-grams"
        )
    if setting == "stop_words":
        return counted(len(value), "stop word") if value else "no stop words"
    if not isinstance(value, list | dict) and value in _PHRASES.get(setting, {}):
        return _PHRASES[setting][value]
    word = f"{value:,}" if type(value) is int else without_folders(str(value))
    if setting in _TEMPLATES:
        return _TEMPLATES[setting].format(word)
    return f"{setting_name(setting)} = {word}"


def _distinctive(evaluation: Results, model: Predictions) -> dict[str, Any]:
    """Return the settings that were given to this model alone, or in which a namesake differs."""
    spec = model.learner.spec
    fitted = [other for other in evaluation.models.values() if other.traits.learns]
    specs = [other.learner.spec for other in fitted]
    namesakes = [other for other in fitted if other.name == model.name]
    own = [name for name in spec.settings if name != "random_state"]
    own += [name for name in spec.options if any(name not in other.options for other in specs)]
    own += [
        name
        for name, value in model.settings.items()
        if any(other.settings.get(name) != value for other in namesakes)
        or (name in spec.options and _given_otherwise(name, value, fitted))
    ]
    own += ["labelled"] * (spec.labelled is not None and len({s.labelled for s in specs}) > 1)
    return {name: model.settings[name] for name in own if name in model.settings}


def _given_otherwise(setting: str, value: Any, fitted: list[Predictions]) -> bool:
    return any(other.settings.get(setting, value) != value for other in fitted)
