"""How an evaluation is to be run, and which models it compares."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path
from typing import Any, TypeAlias

from sentikit import limits
from sentikit._settings import check_settings
from sentikit.classifiers.majority import Majority
from sentikit.data.dataset import Dataset
from sentikit.errors import InputError, suggest
from sentikit.features.settings import FEATURE_OPTIONS
from sentikit.model.model import Model, load_model
from sentikit.training.spec import MODELS, Auto, ModelSpec, grid, make_spec, plain, worded

Named: TypeAlias = list[tuple[str, Any]]


@dataclass(frozen=True)
class Plan:
    """The options of `sentikit.evaluate`, checked."""

    folds: int | None = None  # By default ten, or all the published ones.
    split: str = "stratified"
    seed: int = 0
    positive: str | None = None
    labelled: int | None = None
    vary: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    tune: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    significance: str = "mcnemar"
    f_beta: float | None = None
    predictions: Sequence[Path] = ()
    jobs: int | None = None

    def __post_init__(self) -> None:
        checked = ("folds", "split", "seed", "labelled", "significance", "f_beta", "jobs")
        check_settings(**{k: v for k in checked if (v := getattr(self, k)) is not None})
        for name in self.vary.keys() & self.tune.keys():
            raise InputError(f"{name} is both varied and tuned.", fix="Choose one of the two.")


@dataclass(frozen=True, eq=False)
class Candidate:
    """One entry of the comparison: a spec to fit in each fold, or a model as it was saved."""

    id: str
    name: str
    source: ModelSpec | Model
    varied: Mapping[str, Any] = field(default_factory=dict)


def default_models(data: Dataset, options: Mapping[str, Any]) -> Named:
    """Return the models that suit `data`, under the feature `options`."""
    wide = any(column.kind == "text" for column in data.columns) or len(data.columns) > 10_000
    bayes = ["multinomial-nb", "bernoulli-nb"] if data.kind == "text" else []
    if options.get("reduce") is not None or not wide:
        bayes = ["gaussian-nb"]
    return [(name, name) for name in (*bayes, "logistic", "perceptron")]


def open_models(models: Any) -> Named:
    """Name each of `models`, and open those that are files."""
    if isinstance(models, Mapping):
        named = [(str(name), model) for name, model in models.items()]
    else:
        listed = models if isinstance(models, list | tuple) else [] if models is None else [models]
        names = {kind: name for name, kind in MODELS.items()}
        named = [
            (str(m) if isinstance(m, str | Path) else names.get(type(m), type(m).__name__), m)
            for m in listed
        ]
    return [(name, load_model(model) if _is_file(model) else model) for name, model in named]


def line_up(
    models: Named, features: Any, options: Mapping[str, Any], plan: Plan
) -> list[Candidate]:
    """Return a candidate for each model and cell of the grid, in order, and the baseline."""
    named = [(name, _source(model, features, options, plan)) for name, model in models]
    if not any(is_baseline(source) for _, source in named):
        named.append(("majority", ModelSpec(Majority())))
    specs = [s for _, s in named if isinstance(s, ModelSpec) and not is_baseline(s)]
    require_takers(plan.vary, specs, "vary")
    require_takers(plan.tune, specs, "tune")

    candidates = []
    for name, source in named:
        if not isinstance(source, ModelSpec) or is_baseline(source):
            candidates.append(Candidate(name, name, source))
            continue
        tuned = replace(source, tune={k: v for k, v in plan.tune.items() if _tunes(source, k)})
        for cell in grid({k: v for k, v in plan.vary.items() if source.takes(k)}):
            id = f"{name}[{worded(cell)}]" if cell else name
            candidates.append(Candidate(id, name, tuned.where(**cell), plain(cell)))
    ids = unique([candidate.id for candidate in candidates])
    return [replace(candidate, id=id) for candidate, id in zip(candidates, ids, strict=True)]


def is_baseline(source: ModelSpec | Model) -> bool:
    """Whether `source` is the majority baseline."""
    return isinstance(source, ModelSpec) and isinstance(source.estimator, Majority)


def require_takers(values: Mapping[str, Sequence[Any]], specs: list[ModelSpec], verb: str) -> None:
    """Refuse a setting to vary or tune that no spec takes, or that has no values."""
    cells = 1
    for name, listed in values.items():
        if not any(_tunes(r, name) if verb == "tune" else r.takes(name) for r in specs):
            known = {setting for spec in specs for setting in spec.model_settings()}
            known |= {*FEATURE_OPTIONS, "labelled"}
            fix = "Name a model with -m; auto tunes itself."
            raise InputError(
                f"No model here has a setting {name!r} to {verb}.",
                fix=fix if name in known else suggest(name, sorted(known)),
            )
        if isinstance(listed, str) or not isinstance(listed, Sized) or not len(listed):
            raise InputError(f"{name} has no list of values to {verb}.", fix="Give one or more.")
        cells *= len(listed)
    if cells > limits.GRID_CELLS:
        raise InputError(
            f"The grid to {verb} has {cells:,} cells, past the limit of {limits.GRID_CELLS:,}.",
            fix="Give fewer values.",
        )


def unique(names: Sequence[str]) -> list[str]:
    """Number the repeats.

    >>> unique(["svm", "auto", "svm"])
    ['svm', 'auto', 'svm #2']
    """
    numbered: dict[str, None] = {}
    for name in names:
        spellings = chain([name], (f"{name} #{n}" for n in count(2)))
        numbered[next(each for each in spellings if each not in numbered)] = None
    return list(numbered)


def _tunes(spec: ModelSpec, setting: str) -> bool:
    return spec.takes(setting) and not isinstance(spec.estimator, Auto)


def _source(model: Any, features: Any, options: Mapping[str, Any], plan: Plan) -> ModelSpec | Model:
    if isinstance(model, Model):
        return model
    spec = make_spec(model, features, options, plan.seed)
    return spec.where(labelled=spec.labelled or plan.labelled)


def _is_file(model: Any) -> bool:
    if not isinstance(model, str) or model.partition(":")[0] in MODELS:
        return isinstance(model, Path)
    return model.endswith(".sentikit") or (len(model) < 250 and Path(model).is_file())
