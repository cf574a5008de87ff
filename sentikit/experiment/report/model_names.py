"""Readable names for models and their settings, such as "Perceptron (polynomial kernel)"."""

from collections.abc import Collection, Mapping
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
    "min_count": "minimum count", "C": "cost C",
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
    "start_from": "started from {}", "schedule": "{} schedule", "C": "C = {}",
}  # fmt: skip
_NGRAMS = {(1, 1): "unigrams", (2, 2): "bigrams", (1, 2): "unigrams and bigrams"}


def model_names(result: Results, noun: str) -> dict[str, str]:
    """Return a different name for each model, by its id. `noun` is "term" or "feature"."""
    names = [model_name(result, model, noun) for model in result.models.values()]
    return dict(zip(result, unique(names), strict=True))


def model_name(
    result: Results, model: Predictions, noun: str, without: Collection[str] = ()
) -> str:
    """Name `model` for a sentence, with the settings that set it apart, but for those `without`."""
    if not model.traits.learns:
        return own_name(model)
    name, settings = without_folders(model.name), dict(model.varied)
    if not is_renamed(model):
        name, settings = own_name(model), _distinctive(result, model) | settings
    if start := model.settings.get("start_from"):
        settings["start_from"] = start
    if "select" in settings:
        settings["keep"] = model.settings.get("keep")
    kept = {k: as_used(result, k, value) for k, value in settings.items() if k not in without}
    return f"{name} ({describe(kept, noun)})" if kept else name


def as_title(model: Predictions, name: str) -> str:
    """Fit a model's name for a table or a figure. One that the user chose stays as it is."""
    return name if is_renamed(model) else capitalised(name.removeprefix("the "))


def as_used(result: Results, setting: str, value: Any) -> Any:
    """Cut a number of labels down to what the training parts have, on average."""
    if setting != "labelled" or value is None:
        return value
    return round(fmean(min(value, len(part)) for part in result.split.trained))


def own_name(model: Predictions) -> str:
    """Return what a model calls itself, such as "logistic regression"."""
    return without_folders(model.learner.describe(2)[0].name)


def is_renamed(model: Predictions) -> bool:
    """Whether the model was trained here under a name that the user chose."""
    return model.traits.learns and model.name.partition(":")[0].strip() != model.learner.spec.name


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
        span = str(low) if low == high else f"{low}- to {high}"
        return _NGRAMS.get((low, high), f"{span}-grams")
    if setting == "stop_words":
        return counted(len(value), "stop word") if value else "no stop words"
    if not isinstance(value, list | dict) and value in _PHRASES.get(setting, {}):
        return _PHRASES[setting][value]
    word = f"{value:,.10g}" if type(value) in (int, float) else without_folders(str(value))
    if setting in _TEMPLATES:
        return _TEMPLATES[setting].format(word)
    return f"{setting_name(setting)} = {word}"


def _distinctive(result: Results, model: Predictions) -> dict[str, Any]:
    """Return the settings that were given to this model alone, or in which a namesake differs."""
    spec = model.learner.spec
    fitted = [other for other in result.models.values() if other.traits.learns]
    specs = [other.learner.spec for other in fitted]
    namesakes = [other.settings for other in fitted if other.name == model.name]
    own = [name for name in spec.settings if name != "random_state"]
    own += [k for k, v in spec.options.items() if any(s.options.get(k) != v for s in specs)]
    own += [k for k, v in model.settings.items() if any(each.get(k) != v for each in namesakes)]
    if spec.labelled is not None and any(other.labelled != spec.labelled for other in specs):
        own.append("labelled")
    return {name: model.settings[name] for name in own if name in model.settings}
