"""A model with its settings and feature options, not yet fitted."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import product
from pkgutil import resolve_name
from typing import Any

from sklearn.base import BaseEstimator, clone

from sentikit._settings import check_settings, parse_value
from sentikit.classifiers.base import Classifier
from sentikit.errors import InputError, suggest
from sentikit.features.settings import FEATURE_OPTIONS, FeatureSettings, feature_settings
from sentikit.features.vectoriser import Vectoriser
from sentikit.training.foreign import reads_text
from sentikit.training.names import MODEL_CLASSES


class Auto(BaseEstimator):
    """Stands for the model that `auto.py` will choose."""


MODELS = {name: resolve_name(home) for name, home in MODEL_CLASSES.items()}


@dataclass(frozen=True, eq=False)
class ModelSpec:
    """What to fit. `options` holds only the feature options that were asked for."""

    estimator: Any
    options: Mapping[str, Any] = field(default_factory=dict)
    transformer: Any = None  # A user's own features.
    labelled: int | None = None
    tune: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    seed: int = 0

    @property
    def name(self) -> str:
        """The model's name on the command line, or its class's."""
        kind = type(self.estimator)
        return next((name for name, known in MODELS.items() if known is kind), kind.__name__)

    @property
    def features(self) -> FeatureSettings:
        """The feature options with their defaults, of which scaling depends on the model."""
        scale = getattr(self.estimator, "_needs_scaling", False)
        return feature_settings({"scale": scale, **self.options})

    def model_settings(self) -> dict[str, Any]:
        """Return the model's own settings."""
        return dict(self.estimator.get_params()) if hasattr(self.estimator, "get_params") else {}

    def takes(self, setting: str) -> bool:
        """Whether `setting` means something to this spec."""
        return setting in (*FEATURE_OPTIONS, "labelled", *self.model_settings())

    def where(self, **settings: Any) -> "ModelSpec":
        """Return a copy with other feature options or model settings."""
        check_settings(labelled=(labelled := settings.pop("labelled", self.labelled)))
        options = {name: settings.pop(name) for name in FEATURE_OPTIONS if name in settings}
        estimator = clone(self.estimator).set_params(**settings) if settings else self.estimator
        merged = {**self.options, **options}
        return replace(self, estimator=estimator, options=merged, labelled=labelled)

    def settings(self) -> dict[str, Any]:
        """Return the model's settings and the feature options, as JSON can hold them."""
        features = dict(self.options) if isinstance(self.estimator, Auto) else asdict(self.features)
        if reads_text(self.estimator):
            features = {}
        elif self.transformer is not None:
            features = {**self.options, "features": self.transformer}
        everything = {**self.model_settings(), **features, "labelled": self.labelled}
        return {name: plain(value) for name, value in everything.items() if name not in self.tune}


def make_spec(model: Any, features: Any, options: Mapping[str, Any], seed: int) -> ModelSpec:
    """Join a model, given as text or as an estimator, to its features."""
    for name in options:
        if name not in FEATURE_OPTIONS:
            raise InputError(f"There is no option {name!r}.", fix=suggest(name, FEATURE_OPTIONS))
    if type(features) is Vectoriser:  # Ours, so the texts can be tokenised once for all folds.
        defaults = Vectoriser().get_params()
        chosen = {k: v for k, v in features.get_params().items() if k != "jobs"}
        options = {k: v for k, v in chosen.items() if repr(v) != repr(defaults[k])} | {**options}
        features = None
    if features is not None and not (hasattr(features, "fit") and hasattr(features, "transform")):
        raise InputError("features is no transformer.", fix="Give one with fit and transform.")
    given = {name: value for name, value in options.items() if value is not None}
    if isinstance(model, str):
        spec = ModelSpec(_named(model.partition(":")[0].strip(), seed), given, features, seed=seed)
        return spec.where(**_typed_settings(model, spec))
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise InputError(
            f"{model!r} is not a model.",
            fix="Give a name such as 'logistic', or an object with fit and predict.",
        )
    return ModelSpec(model, given, features, seed=seed)


def grid(values: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """Return every combination.

    >>> grid({"keep": [10, 100], "select": ["mi"]})
    [{'keep': 10, 'select': 'mi'}, {'keep': 100, 'select': 'mi'}]
    """
    return [dict(zip(values, cell, strict=True)) for cell in product(*values.values())]


def plain(value: Any) -> Any:
    """Return `value` as JSON can hold it."""
    if isinstance(value, type):
        return value.__name__
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return value if abs(value) < float("inf") else str(value)
    return value if value is None or isinstance(value, str | int) else type(value).__name__


def worded(settings: Mapping[str, Any]) -> str:
    """Write settings as they would be typed.

    >>> worded({"ngrams": (1, 2), "negation": True, "stem": None, "C": 0.1})
    'ngrams=1-2,negation=true,stem=none,C=0.1'
    """

    def word(name: str, value: Any) -> str:
        if isinstance(value, list | tuple) and name in ("ngrams", "stop_words"):
            return "-".join(map(str, value)) if name == "ngrams" else f"{len(value)} words"
        return str(value).lower() if value is None or isinstance(value, bool) else str(value)

    return ",".join(f"{name}={word(name, value)}" for name, value in settings.items())


def _named(name: str, seed: int) -> Classifier | Auto:
    if name not in MODELS:
        fix = "Give each model its own -m." if "," in name else suggest(name, MODELS)
        raise InputError(f"There is no model or model file {name!r}.", fix=fix)
    estimator: Classifier | Auto = MODELS[name]()
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=seed)
    return estimator


def _typed_settings(typed: str, spec: ModelSpec) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for pair in filter(str.strip, typed.partition(":")[2].split(",")):
        name, equals, value = pair.partition("=")
        name = name.strip().replace("-", "_")
        if not equals or name in settings:
            raise InputError(
                f"Cannot read {pair!r} in the model {typed!r}.",
                fix="Give each setting once, as in svm:kernel=rbf,C=10. For several values, "
                "use --vary.",
            )
        if not spec.takes(name):
            own = list(spec.model_settings()) or FEATURE_OPTIONS
            fix = "Did you mean 'C'?" if name == "c" and "C" in own else suggest(name, own)
            raise InputError(f"{spec.name} has no setting {name!r}.", fix=fix)
        settings[name] = parse_value(value)
    return settings
