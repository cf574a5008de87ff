"""Make a learner of whatever was given as a model: a name with settings, or an estimator."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

from sentikit._support.model_signature import BUILT_IN_MODELS
from sentikit._support.progress import tell
from sentikit._support.types import Estimator, Transformer
from sentikit.classifiers.base import Classifier
from sentikit.errors import InputError, some, suggest
from sentikit.features.settings import FEATURE_OPTIONS, TEXT_OPTIONS
from sentikit.learners import MODELS
from sentikit.learners.classifier import ClassifierLearner
from sentikit.learners.learner import SHARED_SETTINGS, Learner
from sentikit.learners.spec import ModelSpec, parse_model

_GIVEN_ELSEWHERE = {
    "class_weight": 'Give it with the model, as in "logistic:class_weight=balanced".',
    "sample_weight": "Give it to the `fit` of `AutoClassifier`, or of another estimator.",
}


def shared_spec(options: Mapping[str, Any], features: Transformer | None = None) -> ModelSpec:
    """Return a spec with the feature options that all the models of a call share."""
    for name in options:
        if name not in FEATURE_OPTIONS:
            fix = _GIVEN_ELSEWHERE.get(name) or suggest(name, FEATURE_OPTIONS)
            raise InputError(f"There is no option {name!r}.", fix=fix)
    if features is not None:
        from sentikit.features.transformers import Vectoriser  # It imports scikit-learn.

        if type(features) is Vectoriser:  # As options, it lets all the folds tokenise only once.
            defaults = Vectoriser().get_params()
            own = {k: v for k, v in features.get_params().items() if repr(v) != repr(defaults[k])}
            own.pop("jobs", None)
            options, features = own | dict(options), None
        elif not (hasattr(features, "fit") and hasattr(features, "transform")):
            raise InputError("features is not a transformer.", "Give one with fit and transform.")
    given = {name: value for name, value in options.items() if value is not None}
    if isinstance(given.get("stop_words"), Iterator):  # Options are read more than once.
        given["stop_words"] = list(given["stop_words"])
    return ModelSpec("", options=given, transformer=features)


def make_learner(model: str | Estimator, shared: ModelSpec) -> Learner:
    """Return the learner of `model`, with the options of `shared`."""
    if isinstance(model, str):
        return _suited(_typed(model, shared))
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise InputError(
            f"{model!r:.80} is not a model.",
            fix="Give a name such as 'logistic', or an object with fit and predict.",
        )
    spec = replace(shared, name=name_of(model))
    if isinstance(model, Classifier) and spec.name in MODELS:  # A subclass may have its own fit.
        return _suited(ClassifierLearner(spec, model))
    from sentikit.learners.outside import OutsideLearner

    return OutsideLearner(spec, model)


def name_of(estimator: object) -> str:
    """Return an estimator's name on the command line, or else its class's."""
    kind = type(estimator)
    ours = kind.__module__ == "sentikit.classifiers.estimators"
    home = f"{kind.__bases__[-1].__module__}:{kind.__name__}" if ours else None
    return next((name for name, known in MODELS.items() if known == home), kind.__name__)


def _suited(learner: Learner) -> Learner:
    """Drop --encoder for a model that needs terms. Note any text options that it makes unused."""
    name, options = learner.spec.name, learner.spec.options
    if not options.get("encoder") or not learner.traits.learns or learner.traits.chooses:
        return learner
    if learner.traits.needs_terms:
        tell([f"{name} learns from terms, so it does not use the encoder."])
        return learner.where(encoder=None)
    if unused := [option for option in TEXT_OPTIONS if option in options]:
        tell([f"With the encoder, {name} does not use {some(unused)}."])
    return learner


def _typed(typed: str, shared: ModelSpec) -> Learner:
    name = typed.partition(":")[0].strip()
    if name not in MODELS:
        known = [*MODELS, *BUILT_IN_MODELS]
        fix = "Give each model its own -m." if "," in name else suggest(name, known)
        raise InputError(f"There is no model or model file {name!r}.", fix=fix)
    kind, spec = resolve_name(MODELS[name]), replace(shared, name=name)
    learner: Learner = kind(spec) if issubclass(kind, Learner) else ClassifierLearner(spec, kind())
    settings, own = parse_model(typed)[1], learner.defaults()
    for setting in settings.keys() - {*own, *SHARED_SETTINGS}:
        capital = setting == "c" and "C" in own
        fix = "Did you mean 'C'?" if capital else suggest(setting, [*own, *FEATURE_OPTIONS])
        raise InputError(f"{name} has no setting {setting!r}.", fix=fix)
    seeded = {"random_state": spec.seed} if "random_state" in own else {}
    return learner.where(**seeded | settings)
