"""The few specs that `auto` tries. docs/models.md says how they earned their places."""

from typing import Any

from sentikit.features.chain import TrainingSet
from sentikit.training.spec import ModelSpec, make_spec, worded

_LARGE_CHARACTERS = 5_000_000  # Past this, rare terms are dropped and 3-grams begin to pay.
_MANY_CLASSES = 10
_KERNEL_ROWS = 5_000

_NBSVM = "nbsvm:normalise=true,beta=0.5"
_CHARACTERS = {"tokens": "characters", "ngrams": (1, 5), "min_df": 2}
_SHAPE_WORDS = {"tokens", "ngrams", "stem", "negation", "stop_words"}

Idea = tuple[str, dict[str, Any]]  # A model, and its feature options.


def candidates(spec: ModelSpec, train: TrainingSet) -> tuple[dict[str, ModelSpec], bool]:
    """Return the specs, by how they would be typed, and whether they are meant to be blended."""
    kinds = [column.kind for column in train.columns] if spec.transformer is None else []
    bag_of_words = kinds == ["text"] and not spec.options.keys() & {"reduce", "map"}
    blended = bag_of_words and train.y.ndim == 1
    ideas = _for_text(spec, train) if blended else _for_the_rest(train, "text" in kinds)
    found = {}
    for model, own in ideas:
        options = own | dict(spec.options)  # What the user gave is kept.
        name = f"{model}{',' if ':' in model else ':'}{worded(options)}".rstrip(",:")
        found[name] = make_spec(model, spec.transformer, options, spec.seed)
    return found, blended


def _for_text(spec: ModelSpec, train: TrainingSet) -> list[Idea]:
    large = sum(map(len, train.labelled.samples())) > _LARGE_CHARACTERS
    words: dict[str, Any] = {"ngrams": (1, 2), "negation": True} | ({"min_df": 2} if large else {})
    ideas: list[Idea] = [
        (_NBSVM, words),
        ("svm", words | {"weight": "tfidf"}),
        ("multinomial-nb", words),
    ]
    if len(train.classes) > _MANY_CLASSES:
        return ideas
    if large:
        return [*ideas, (_NBSVM, words | {"ngrams": (1, 3)})]
    ideas.append(("nbsvm:normalise=true,beta=1,alpha=0.25", words))
    if len(train.y) >= 20 and not spec.options.keys() & _SHAPE_WORDS:
        ideas.append((_NBSVM, _CHARACTERS))  # Letters see through inflections and misspellings.
    return ideas


def _for_the_rest(train: TrainingSet, has_text: bool) -> list[Idea]:
    if has_text:
        words = {"ngrams": (1, 2), "weight": "tfidf"} | (
            {"min_df": 2} if len(train.y) > 5_000 else {}
        )
        return [(model, words) for model in ("svm", "svm:C=0.2")]
    models = ["logistic", "logistic:C=0.1", "logistic:C=10", "logistic:C=100"]
    if len(train.columns) < 1_000 and train.columns[0].kind != "text":
        models.append("gaussian-nb:smoothing=0.01")
    if len(train.y) <= _KERNEL_ROWS and train.y.ndim == 1:
        models.append("svm:kernel=rbf,C=3")
    return [(model, {}) for model in models]
