"""The method's second part: each model, with its formula and its reference."""

from collections.abc import Iterator

from sentikit._support.display import counted
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report, is_unsmoothed, shared_settings, values_of
from sentikit.experiment.report.descriptions import DESCRIPTIONS, KERNELS
from sentikit.experiment.report.model_names import capitalised, describe, kind_of
from sentikit.learners.outside import OutsideLearner
from sentikit.learners.saved import Saved
from sentikit.pages.blocks import Blocks, Formula, Text, listed
from sentikit.pages.paths import without_folders

_MULTICLASS = {
    "ovr": "One-vs-rest trains a classifier for each class, and the highest score wins.",
    "ovo": "One-vs-one trains a classifier for each pair of classes, and they vote.",
}
_SYMBOLS = {"alpha": "α", "beta": "β", "C": "C", "unlabelled_weight": "λ"}


def models(report: Report) -> Blocks:
    """Describe each algorithm once, however many variants of it ran."""
    groups: dict[str, list[Predictions]] = {}
    for model in report.models:
        kind = kind_of(model)
        other = model.name if model.varied else model.id
        groups.setdefault(kind if kind in DESCRIPTIONS else other, []).append(model)
    for kind, group in groups.items():
        if group[0].role == "model" and kind in DESCRIPTIONS:
            yield from _algorithm(report, kind, group)
        elif isinstance(group[0].learner, Saved):
            yield from _saved(report, group[0], group[0].learner)
        elif group[0].role != "baseline":
            yield Text(_outside(report, group[0]), report.title(group[0]))
    for kernel in values_of(report.models, "kernel"):
        if kernel in KERNELS:
            name, formula = KERNELS[kernel]
            yield Text(
                "replaces each product of two instances x and z, so that the boundary can curve.",
                f"The {name} kernel",
            )
            yield Formula(formula)
    yield Text(" ".join(_remarks(report)))


def _algorithm(report: Report, kind: str, group: list[Predictions]) -> Blocks:
    description, shared = DESCRIPTIONS[kind], shared_settings(group)
    text = f"{description.sentence.format(term=report.noun)} {report.cite(description.reference)}."
    values = [f"{symbol} = {shared[name]:g}" for name, symbol in _SYMBOLS.items() if name in shared]
    values += [describe({name: shared[name]}) for name in ("strong", "threshold") if name in shared]
    text += f" Here {listed(values)}." * bool(values)
    if any(map(is_unsmoothed, group)):
        text += (
            " With α = 0, a zero count gives probability zero, and so rules a class out. If every "
            "class is ruled out they tie, and a tie goes to the first class, "
            f"{report.evaluation.labels[0]}."
        )
    if renamed := [m.name for m in group if m.name.partition(":")[0].strip() != kind]:
        text += f" It appears below as {listed(list(dict.fromkeys(renamed)))}."
    yield Text(text, capitalised(description.name))
    yield Formula(description.formula)


def _saved(report: Report, model: Predictions, saved: Saved) -> Blocks:
    about = saved.model.about
    origin, description = about.get("trained_on") or {}, DESCRIPTIONS.get(about.get("model", ""))
    text = "is tested as it was saved, and learns nothing here."
    if "instances" in origin and "name" in origin:
        size = counted(origin["instances"], "instance")
        text += f" It was trained on {size} from {without_folders(str(origin['name']))}."
    if description is not None and about["model"] != "auto":
        text += (
            f" It is {description.name}, which {description.sentence.format(term=report.noun)} "
            f"{report.cite(description.reference)}."
        )
    elif description is not None:
        text += (
            " It adds the scores of one or more models m, with weights v that were chosen by "
            f"cross-validation {report.cite(description.reference)}."
        )
    yield Text(text, report.title(model))
    if description is not None:
        yield Formula(description.formula)


def _outside(report: Report, model: Predictions) -> str:
    if model.role == "file":
        return (
            "holds the answers of a classifier that was run elsewhere. They are only scored here."
        )
    estimator = model.learner.estimator if isinstance(model.learner, OutsideLearner) else None
    whose = "the author's own classifier"
    if type(estimator).__module__.startswith("sklearn."):
        steps = [type(step).__name__ for _, step in getattr(estimator, "steps", [])]
        name = type(estimator).__name__ + f" of {listed(steps)}" * bool(steps)
        whose = f"scikit-learn's {name} {report.cite('Pedregosa et al. 2011')}"
    return f"is {whose}, fitted and tested on the same instances as the other models."


def _remarks(report: Report) -> Iterator[str]:
    """Say what holds for several models at once."""
    evaluation, fitted = report.evaluation, [m for m in report.models if m.role == "model"]
    for start in values_of(fitted, "start_from"):
        yield (
            f"Training starts from the model {without_folders(start)}: its weights are "
            "corrected on this data, and then blended with the model that is trained here."
        )
    if evaluation.data.multilabel and fitted:
        yield "Each label has its own classifier, with a threshold chosen on the training part."
    elif len(evaluation.labels) > 2:
        methods = values_of(fitted, "multiclass")
        if "auto" in methods and any(kind_of(m) in ("perceptron", "svm", "nbsvm") for m in fitted):
            methods.append("ovr")
        yield from (sentence for name, sentence in _MULTICLASS.items() if name in methods)
    yield "The majority baseline always gives the commonest answer of its training part."
