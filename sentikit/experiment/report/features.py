"""The method's first part: how a sample becomes features."""

from collections.abc import Iterator

from sentikit._support.display import counted
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report, shared_settings, values_of
from sentikit.experiment.report.model_names import MEASURES, describe, own_name
from sentikit.experiment.report.references import REIMERS
from sentikit.pages.blocks import Blocks, Text, listed
from sentikit.pages.paths import without_folders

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
            f"{report.cite(REIMERS)}; it is not trained further."
        )


def _shared_features(report: Report, models: list[Predictions]) -> Iterator[str]:
    shared, kinds = (
        shared_settings(models),
        {column.kind for column in report.evaluation.data.columns},
    )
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
        standardised = (
            f", standardised to mean 0 and variance 1 for {listed(list(dict.fromkeys(scaled)))}"
        )
        yield f"Each number is a feature x{standardised * bool(scaled)}."
    for name, sentence in _STEPS.items():
        if shared.get(name) and (name, shared[name]) != ("min_df", 1):
            yield sentence.format(shared[name])
    if shared.get("keep"):
        by = f" by {MEASURES[shared['select']]}" if "select" in shared else ""
        yield f"The top {counted(shared['keep'], report.noun)}{by} are kept."
