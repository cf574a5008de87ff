"""The method: how a sample becomes features, and each model with its formula and reference."""

from collections.abc import Iterator, Mapping
from typing import Any

from sentikit._support.display import counted, listed
from sentikit.classifiers.traits import Description, Reference
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report, is_unsmoothed, shared_settings, values_of
from sentikit.experiment.report.model_names import MEASURES, Name, describe, is_renamed, own_name
from sentikit.pages.blocks import Blocks, Formula, Text
from sentikit.pages.paths import without_folders

_REIMERS = Reference(
    "Reimers and Gurevych 2019",
    "Reimers, N. and Gurevych, I. (2019). Sentence-BERT: sentence embeddings using Siamese "
    "BERT-networks. EMNLP.",
)
_SYMBOLS = {
    "alpha": "α", "beta": "β", "C": "C", "unlabelled_weight": "λ",
    "learning_rate": "learning rate r", "strong": "weight of strong words",
    "threshold": "threshold",
}  # fmt: skip
_TOKENS = {
    "words": "lower-cased words, punctuation and emoji",
    "whitespace": "lower-cased tokens at white space",
    "treebank": "tokens by NLTK's Treebank tokeniser",
    "tweet": "tokens by NLTK's tweet tokeniser",
    "characters": "characters",
}
_WEIGHTS = {
    "presence": "1 if the text has it, and otherwise 0",
    "count": "its count in the text",
    "tfidf": "its tf-idf, (1 + ln tf) · (ln((1 + N) / (1 + df)) + 1), in rows of unit length",
}
_STEPS = {
    "min_df": "Terms found in fewer than {} training texts are dropped.",
    "min_count": "Terms that occur fewer than {} times in the training texts are dropped.",
    "stem": "Words are stemmed ({}).",
    "negation": "Words after a negator are marked, up to the next punctuation mark or “but”.",
    "stop_words": "Stop words are dropped.",
    "reduce": "The features are reduced to {:,} components.",
    "map": "The product of each pair of features is added.",
}


def features(report: Report) -> Blocks:
    if sentences := list(_features(report)):
        yield Text(" ".join(sentences), "Features.")


def _features(report: Report) -> Iterator[str]:
    """Describe the feature options that the models share. Their names give the others."""
    fitted = [m for m in report.models if m.traits.learns and not m.traits.chooses_features]
    fitted = [model for model in fitted if "tokens" in model.settings]
    if any("features" in model.settings for model in report.models):
        yield "The features x come from the author's own transformer."
    elif fitted:
        bagged = [model for model in fitted if not model.settings.get("encoder")]
        bagged = [model for model in bagged if "ngrams" in model.settings] or bagged
        yield from _shared_features(report, bagged)
    if fitted and any(model.traits.chooses_features for model in report.models):
        yield "The automatic model chooses its own features."
    for encoder in values_of(report.models, "encoder"):
        yield (
            f"The pretrained encoder {without_folders(encoder)} turns a whole text into a vector x "
            f"{report.cite(_REIMERS)}; it is not trained further."
        )


def _shared_features(report: Report, models: list[Predictions]) -> Iterator[str]:
    shared = shared_settings(models)
    kinds = {column.kind for column in report.evaluation.data.columns}
    if "text" in kinds:
        if "tokens" in shared:
            yield f"Each text is split into {_TOKENS.get(shared['tokens'], shared['tokens'])}."
        if "ngrams" in shared:
            yield f"The terms are {describe({'ngrams': shared['ngrams']})}."
        if "weight" in shared:
            yield f"A term's feature x is {_WEIGHTS[shared['weight']]}."
    if "category" in kinds:
        yield "Each value of a category is a feature, of 1 or 0."
    if "number" in kinds:
        scaled = [own_name(model) for model in models if model.settings.get("scale")]
        whom = listed(list(dict.fromkeys(scaled)))
        ending = f", standardised to mean 0 and variance 1 for {whom}" if scaled else ""
        yield f"Each {'pixel' if report.instance == 'image' else 'number'} is a feature x{ending}."
    for name, sentence in _STEPS.items():
        if shared.get(name) and (name, shared[name]) != ("min_df", 1):
            yield sentence.format(shared[name])
    if shared.get("keep"):
        by = f" by {MEASURES[shared['select']]}" if "select" in shared else ""
        yield f"The top {counted(shared['keep'], report.noun)}{by} are kept."


def models(report: Report) -> Blocks:
    """Give each paragraph once, however many models share it: their own, then their methods'."""
    multilabel = report.evaluation.data.multilabel
    groups: dict[Description, list[Predictions]] = {}
    methods: dict[Description, list[str]] = {}
    for model in dict.fromkeys([*report.models, report.baseline]):
        own, *more = model.learner.describe(2 if multilabel else len(report.evaluation.labels))
        groups.setdefault(own, []).append(model)
        for method in more:
            methods.setdefault(method, []).append(own_name(model))
    for description in groups | methods:
        text = without_folders(description.sentence).replace("{term}", report.noun)
        text += f" {report.cite(description.reference)}." if description.reference else "."
        if fitted := [model for model in groups.get(description, ()) if model.traits.learns]:
            text += _as_run(report, description, fitted)
        elif description not in groups:
            text += f" It is used for {listed(list(dict.fromkeys(methods[description])))}."
        yield Text(text, Name.of(without_folders(description.name)).title)
        yield from map(Formula, description.formulas)
    if multilabel and any(model.traits.learns for model in report.models):
        yield Text("Each label has its own classifier, with a threshold set on the training part.")


def in_brief(report: Report) -> Blocks:
    """Give the features, and name and cite the models, in one paragraph."""
    named = []
    for model in report.featured:
        own = model.learner.describe(2)[0]
        values = listed(_values(model.settings)) if own.formulas else ""
        name = own_name(model) + (f" with {values}" if values and not model.varied else "")
        named.append(f"{name} {report.cite(own.reference)}" if own.reference else name)
    models = listed([*dict.fromkeys(named), "a baseline that gives the commonest answer"])
    yield Text(" ".join([*_features(report), f"The models are {models}."]))


def _values(settings: Mapping[str, Any]) -> list[str]:
    """Give the values of the symbols in a model's formula."""
    given = ((sign, settings.get(name)) for name, sign in _SYMBOLS.items())
    return [f"{sign} = {value:,.10g}" for sign, value in given if value is not None]


def _as_run(report: Report, description: Description, group: list[Predictions]) -> str:
    """Give the values of a formula's symbols, and any names that the user gave to `group`."""
    values = _values(shared_settings(group)) if description.formulas else []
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
