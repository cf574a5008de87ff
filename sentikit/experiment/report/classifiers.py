"""The method's second part: each model, with its formula and its reference."""

from sentikit.classifiers.traits import Description
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report, is_unsmoothed, shared_settings
from sentikit.experiment.report.model_names import Name, describe, is_renamed
from sentikit.pages.blocks import Blocks, Formula, Text, listed
from sentikit.pages.paths import without_folders

_SYMBOLS = {"alpha": "α", "beta": "β", "C": "C", "unlabelled_weight": "λ"}


def models(report: Report) -> Blocks:
    """Give each paragraph once, however many models share it: their own, then their methods'."""
    multilabel = report.evaluation.data.multilabel
    groups: dict[Description, list[Predictions]] = {}
    methods: list[Description] = []
    for model in dict.fromkeys([*report.models, report.baseline]):
        own, *more = model.learner.describe(2 if multilabel else len(report.evaluation.labels))
        groups.setdefault(own, []).append(model)
        methods += more
    for description in dict.fromkeys([*groups, *methods]):
        text = without_folders(description.sentence).replace("{term}", report.noun)
        text += f" {report.cite(description.reference)}." if description.reference else "."
        if fitted := [model for model in groups.get(description, ()) if model.traits.learns]:
            text += _as_run(report, description, fitted)
        yield Text(text, Name.of(without_folders(description.name)).title)
        yield from map(Formula, description.formulas)
    if multilabel and any(model.traits.learns for model in report.models):
        yield Text(
            "Each label has its own classifier, with a threshold chosen on the training part."
        )


def _as_run(report: Report, description: Description, group: list[Predictions]) -> str:
    """Give the values of a formula's symbols, and any names that the user gave to `group`."""
    shared = shared_settings(group) if description.formulas else {}
    values = [f"{symbol} = {shared[name]:g}" for name, symbol in _SYMBOLS.items() if name in shared]
    values += [describe({name: shared[name]}) for name in ("strong", "threshold") if name in shared]
    text = f" Here {listed(values)}." if values else ""
    if any(map(is_unsmoothed, group)):
        text += (
            " With α = 0, a zero count gives probability zero, and so rules a class out. If every "
            "class is ruled out they tie, and a tie goes to the first class, "
            f"{report.evaluation.labels[0]}."
        )
    if renamed := [model.name for model in group if is_renamed(model)]:
        text += f" It appears below as {listed(list(dict.fromkeys(renamed)))}."
    return text
