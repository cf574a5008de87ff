"""The data, and the conventions that were used on it."""

from collections.abc import Iterator

from sentikit._io.tables import counted
from sentikit.report.blocks import Blocks, Bullets, Text, listed
from sentikit.report.subject import Subject
from sentikit.training.spec import worded

_MOST_NOTES = 12
_TOKENS = {
    "words": "lower-cased words, punctuation and emoji, with n't split off",
    "whitespace": "lower-cased text, split at white space",
    "treebank": "those of NLTK's Treebank tokeniser",
    "tweet": "those of NLTK's tweet tokeniser",
    "characters": "characters",
}
_WEIGHTS = {
    "presence": "presence (1 or 0)",
    "count": "its count",
    "tfidf": "tf-idf, (1 + ln tf) · (ln((1 + N) / (1 + df)) + 1), in rows of unit length",
}
_TEXT_FEATURES = {
    "min_df": "A term must stand in {} training texts.",
    "stem": "Words are stemmed ({}).",
    "negation": 'Words after a negator are marked, up to the next punctuation mark or "but".',
    "stop_words": "Stop words are dropped.",
}
_ANY_FEATURES = {
    "keep": "The best {:,} features are kept.",
    "reduce": "The features are reduced to {:,} components.",
    "map": "The product of each pair of features is added.",
    "labelled": "Only {:,} training labels are used.",
}


def section(subject: Subject) -> Blocks:
    data = subject.results.data
    items = [
        Text(_data(subject), "Data."),
        Text(data.citation, "Source."),
        Text(" ".join(_features(subject)), "Features."),
        Text(" ".join(_testing(subject)), "Testing."),
        *(Text(note, "Note.") for note in data.notes[:_MOST_NOTES]),
        Text("results.json has more." * (len(data.notes) > _MOST_NOTES), "Notes."),
    ]
    yield Bullets([item for item in items if item.text])


def _data(subject: Subject) -> str:
    results, facts = subject.results, subject.results.data.to_dict()
    sizes = listed([f"{label} ({size:,})" for label, size in facts["classes"].items()])
    what = counted(facts["instances"], "text" if facts["kind"] == "text" else "instance")
    what += f" of {counted(facts['features'], 'feature')}" * (facts["kind"] != "text")
    kinds = "labels, of which each may have several" if facts["multilabel"] else "classes"
    return (
        f"{facts['name']}: {what}, in {len(facts['classes']):,} {kinds}: {sizes}."
        + f" The positive class is {results.positive}." * (results.positive is not None)
        + f" Another {facts['unlabelled']:,} have no label." * bool(facts["unlabelled"])
    )


def _features(subject: Subject) -> Iterator[str]:
    """Describe the settings that all the models share."""
    results = subject.results
    specs = {o: o.learner.spec for o in subject.models if o.role == "model" and o.learner}
    fitted = [outcome for outcome, spec in specs.items() if spec.name != "auto"]
    if len(fitted) < len(specs):
        yield "auto chooses its own, which the appendix lists." + " For the others:" * bool(fitted)
    if not fitted:
        return
    if any(spec.transformer is not None for spec in specs.values()):
        yield "They come from the transformer that was given in Python."
        return
    shared = {
        name: value
        for name, value in fitted[0].settings.items()
        if all(outcome.settings.get(name) == value for outcome in fitted)
    }
    kinds = {column.kind for column in results.data.columns}
    if "text" in kinds:
        if "tokens" in shared:
            yield f"Tokens are {_TOKENS.get(shared['tokens'], shared['tokens'])}."
        if "ngrams" in shared:
            yield f"Terms are {'-'.join(map(str, dict.fromkeys(shared['ngrams'])))}-grams."
        if "weight" in shared:
            yield f"A term's value is {_WEIGHTS[shared['weight']]}."
        yield "Terms unseen in training are dropped."
    if "category" in kinds:
        yield "Each value of a category is a feature."
    if scaled := [o.name for o in fitted if "number" in kinds and o.settings.get("scale")]:
        yield f"Numbers are scaled for {listed(list(dict.fromkeys(scaled)))}."
    for name, sentence in (_TEXT_FEATURES | _ANY_FEATURES).items():
        if shared.get(name) and (name, shared[name]) != ("min_df", 1):
            yield sentence.format(shared[name])
    yield "The appendix gives each model's settings."


def _testing(subject: Subject) -> Iterator[str]:
    results, split = subject.results, subject.results.split
    if split.n_folds == 1:
        yield f"The models are {split.describe()}."
    else:
        shuffled = f", shuffled with seed {results.plan.seed}" * (split.kind == "stratified")
        yield f"Cross-validation in {split.describe()}{shuffled}; scores pool all the folds."
    if any(outcome.role == "model" for outcome in results.models.values()):
        yield "Features, selection, scaling and tuning are learned from the training part alone."
    if results.data.multilabel:
        yield "Each label has its own model, with a threshold chosen on the training part."
    for name, values in results.plan.tune.items():
        tried = listed([worded({name: value}).partition("=")[2] for value in values])
        yield f"An inner cross-validation chooses {name} from {tried}."
