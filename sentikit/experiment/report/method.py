"""The method: the features, each model with its formula, and how the models were tested."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sentikit._support.display import counted, listed
from sentikit.classifiers.traits import SCIKIT_LEARN, Description, Reference
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report, is_unsmoothed
from sentikit.experiment.report.model_names import (
    MEASURES,
    as_used,
    capitalised,
    describe,
    is_renamed,
    own_name,
)
from sentikit.experiment.significance import LEVEL, TESTS
from sentikit.pages.blocks import Blocks, Bullets, Formula, Text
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
_COHEN = Reference(
    "Cohen 1968",
    "Cohen, J. (1968). Weighted kappa: nominal scale agreement with provision for scaled "
    "disagreement or partial credit. Psychological Bulletin 70(4).",
)
_HOLM = Reference(
    "Holm 1979",
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
    "Journal of Statistics 6(2).",
)
_MCNEMAR = Reference(
    "McNemar 1947",
    "McNemar, Q. (1947). Note on the sampling error of the difference between correlated "
    "proportions or percentages. Psychometrika 12(2).",
)
_FOLDS = {
    "stratified": "The folds are random, and keep the classes' proportions.",
    "shuffled": "The folds are random, without regard to class.",
    "round-robin": "Each class's instances are dealt to the folds in turn.",
    "published": "The folds are those published with the data.",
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
    encoders = [model.settings.get("encoder") for model in report.models if model.traits.learns]
    for encoder in dict.fromkeys(filter(None, encoders)):
        yield (
            f"The pretrained encoder {without_folders(encoder)} turns a whole text into a vector x "
            f"{report.cite(_REIMERS)}; it is not trained further."
        )


def _shared_features(report: Report, models: list[Predictions]) -> Iterator[str]:
    shared = _shared(models)
    kinds = {column.kind for column in report.data.columns}
    if "text" in kinds:
        if "tokens" in shared:
            yield f"Each text is split into {_TOKENS.get(shared['tokens'], shared['tokens'])}."
        if "ngrams" in shared:
            yield f"The terms are {describe({'ngrams': shared['ngrams']})}."
        if "weight" in shared:
            yield f"A term's feature x is {_WEIGHTS[shared['weight']]}."
        by_presence = [own_name(model) for model in models if model.traits.reads == "presence"]
        if by_presence and shared.get("weight") != "presence":
            yield f"For {by_presence[0]}, x is only 1 or 0."
    if "category" in kinds:
        yield "Each value of a category is a feature, of 1 or 0."
    if "number" in kinds:
        scaled = [own_name(model) for model in models if model.settings.get("scale")]
        whom = listed(list(dict.fromkeys(scaled)))
        how = "scaled" if report.data.sparse else "standardised to mean 0 and variance 1"
        ending = f", {how} for {whom}" if scaled else ""
        yield f"Each {'pixel' if report.instance == 'image' else 'number'} is a feature x{ending}."
    for name, sentence in _STEPS.items():
        if shared.get(name) and (name, shared[name]) != ("min_df", 1):
            yield sentence.format(shared[name])
    if shared.get("keep"):
        by = f" by {MEASURES[shared['select']]}" if "select" in shared else ""
        yield f"The top {counted(shared['keep'], report.noun)}{by} are kept."


def models(report: Report) -> Blocks:
    """Give each paragraph once, however many models share it: their own, then their methods'."""
    multilabel = report.data.multilabel
    groups: dict[Description, list[Predictions]] = {}
    methods: dict[Description, list[str]] = {}
    for model in dict.fromkeys([*report.models, report.baseline]):
        own, *more = model.learner.describe(2 if multilabel else len(report.labels))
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
        yield Text(text, capitalised(without_folders(description.name).removeprefix("the ")))
        yield from map(Formula, description.formulas)
    if multilabel and any(model.traits.learns for model in report.models):
        yield Text("Each label has its own classifier, with a threshold set on the training part.")


def in_brief(report: Report) -> Blocks:
    """Give the features, and name and cite the models, in one paragraph."""
    named = []
    for model in report.models:
        own = model.learner.describe(2)[0]
        values = listed(_values(model.settings)) if own.formulas else ""
        name = own_name(model) + (f" with {values}" if values and not model.varied else "")
        named.append(f"{name} {report.cite(own.reference)}" if own.reference else name)
    if report.best is not report.baseline:
        named.append("a baseline that gives the commonest answer")
    models = listed(list(dict.fromkeys(named)))
    yield Text(" ".join([*_features(report), f"The models are {models}."]))


def _values(settings: Mapping[str, Any]) -> list[str]:
    """Give the values of the symbols in a model's formula."""
    given = ((sign, settings.get(name)) for name, sign in _SYMBOLS.items())
    return [f"{sign} = {value:,.10g}" for sign, value in given if value is not None]


def _as_run(report: Report, description: Description, group: list[Predictions]) -> str:
    """Give the values of a formula's symbols, and any names that the user gave to `group`."""
    values = _values(_shared(group)) if description.formulas else []
    text = f" Here {listed(values)}." if values else ""
    if any(map(is_unsmoothed, group)):
        text += (
            " With α = 0, a zero count gives probability zero, and so rules a class out. If every "
            f"class is ruled out they tie, and a tie goes to the first class, {report.labels[0]}."
        )
    if renamed := [model.name for model in group if is_renamed(model)]:
        text += f" It appears below as {listed(list(dict.fromkeys(renamed)))}."
    return text


def protocol(report: Report) -> Blocks:
    yield Text(" ".join([*_splitting(report), *_metrics(report)]), "Evaluation.")
    if report.result._is_ordinal:
        yield Text(
            "The labels y are numbers, so the mean absolute error (MAE) and quadratic κ "
            f"{report.cite(_COHEN)} measure how far off the answers are. κ is 1 if all are "
            "right, and 0 for chance."
        )
        if not report.brief:
            yield Formula(
                r"\mathrm{MAE} = \mathrm{mean}\; |y - \hat{y}|, \qquad \kappa = 1 - "
                r"\frac{\mathrm{mean}\; (y - \hat{y})^2}{\text{that mean by chance}}"
            )


def split_phrase(report: Report) -> str:
    """Name the way in which the data was divided."""
    split = report.split
    if split.kind == "saved":
        return f"{'the new' if split.left_out else 'all the'} instances for testing"
    if split.n_folds == 1:
        trained = f"{_labelled(report) or len(split.trained[0]):,}"
        return f"{trained} instances for training and {len(split.tested):,} for testing"
    if not split.tests_again and len(split.tested) == report.data.n_train:
        return f"{split.n_folds}-fold cross-validation"
    return f"{split.n_folds} splits into a training and a test part"


def _labelled(report: Report) -> int | None:
    """Return how many training labels all the models got, if some were hidden."""
    labelled = _shared([m for m in report.models if m.traits.learns]).get("labelled")
    return labelled if labelled and labelled < len(report.split.trained[0]) else None


def _splitting(report: Report) -> Iterator[str]:
    plan, split, corpus = report.plan, report.split, report.result.corpus
    group = report.data.reading.get("group_column")
    yield f"The experiment uses {split_phrase(report)}."
    if split.kind in _FOLDS:
        yield _FOLDS[split.kind]
    elif split.kind == "hold-out":
        kept = plan.split == "stratified" and not group
        proportions = ", and keeps the classes' proportions" if kept else ""
        yield f"The test part is held out at random{proportions}."
    elif plan.splitter is not None and split.kind not in ("test", "saved"):
        yield f"The splits come from {split.kind} {report.cite(SCIKIT_LEARN)}."
    if group and split.kind in ("grouped", "hold-out"):
        yield f"Instances with the same {group} stay together, in training or in testing."
    if not split.tests_again and len(split.first_tests) < len(split.tested):
        yield "Copies of a text stay together, and intervals and tests count them once."
    if report.result._can_leak:
        yield "Everything, features included, is learned from the training part alone."
    if labelled := _labelled(report):
        yield f"The models get only {labelled:,} of its {len(split.trained[0]):,} labels."
    for name, values in plan.vary.items():
        yield f"Variants are run with {_tried(report, name, values)}."
    for name, values in plan.tune.items():
        chooser = "The dev part" if corpus and corpus.dev else "An inner cross-validation"
        yield f"{chooser} chooses {_tried(report, name, values)}."


def _tried(report: Report, setting: str, values: Sequence[Any]) -> str:
    used = ({setting: as_used(report.result, setting, value)} for value in values)
    return listed([describe(each, report.noun) for each in used], 8, "or")


def _metrics(report: Report) -> Iterator[str]:
    if not report.brief:
        yield (
            "A class's precision P is the share of its predictions that are right, its recall R is "
            "the share of its instances that are found, and F1 = 2PR / (P + R). Macro scores "
            "average over the classes, and micro scores pool their counts."
        )
    if report.data.multilabel:
        yield "Subset accuracy is the share of instances whose labels are all right."
    if len(report.result) > 1:
        name, working = TESTS[report.plan.test]
        if report.plan.test == "mcnemar":
            name += f" {report.cite(_MCNEMAR)}"
        yield (
            f"Models are ranked by {report.metric}, and compared in pairs by the {name}, which "
            f"{working}. A difference is significant if p < {LEVEL} after adjusting for the number "
            f"of pairs {report.cite(_HOLM)}."
        )


def references(report: Report) -> Blocks:
    items = [Text(in_full) for in_full in sorted(each.in_full for each in report.cited)]
    if citation := report.data.citation:
        items.insert(0, Text(f"Data: {citation}"))
    if items:
        yield Bullets(items)


def _shared(models: list[Predictions]) -> dict[str, Any]:
    """Return the settings on which all of `models` agree."""
    first = models[0].settings if models else {}
    return {k: v for k, v in first.items() if all(m.settings.get(k) == v for m in models)}
