"""Check that the parts read from a model file fit together. The compiled loops trust them."""

from itertools import pairwise
from typing import Any

import numpy as np

from sentikit._columns import Column
from sentikit._settings import CHOICES
from sentikit.classifiers import scorers
from sentikit.features.columns import Categories, Numbers, SideBySide
from sentikit.features.constant import Constant
from sentikit.features.steps import Keep, Poly2, Project
from sentikit.features.terms import Terms
from sentikit.text.counting import ngram_range
from sentikit.training.pipeline import Pipeline


def check_pipeline(pipeline: Pipeline, columns: tuple[Column, ...], n_labels: int) -> None:
    """Raise an error unless `pipeline` takes `columns` to a score for each label."""
    require(isinstance(pipeline, Pipeline) and len(pipeline.members) > 0, "predictor")
    for member in pipeline.members:
        width = _encoded_width(member.features.encoder, [column.kind for column in columns])
        for step in member.features.steps:
            width = _stepped_width(step, width)
        require(_n_scores(member.scorer, width) == n_labels, "scorer")
        require(0 < member.share < 1e300, "share")


def require(sound: Any, part: str) -> None:
    """Raise an error that names `part` unless it is `sound`."""
    if not sound:
        raise ValueError(f"its {part} is not sound")


def _encoded_width(encoder: Any, kinds: list[str]) -> int:
    match encoder:
        case Terms():
            _check_terms(encoder)
            place = encoder.column
            require((place is None) == (kinds == ["text"]), "text column")
            require(place is None or (type(place) is int and kinds[place] == "text"), "text column")
        case Numbers(places, labels, fill, centre, spread):
            require({kinds[place] for place in places} == {"number"}, "numeric columns")
            require(_floats((len(labels),), fill, centre, spread) and spread.all(), "scaling")
            require(places.shape == (len(labels),) and isinstance(labels, list), "numeric columns")
        case Categories(place, _, values):
            require(type(place) is int and kinds[place] == "category", "categories")
            require(isinstance(values, list), "categories")
        case SideBySide(parts):
            require(min(_encoded_width(part, kinds) for part in parts) > 0, "table")
        case _:
            require(isinstance(encoder, Constant), "encoder")
    return int(encoder.width)


def _check_terms(terms: Terms) -> None:
    words, grams = terms.vocabulary.words, terms.vocabulary.grams
    require(words[0] == "" and all(a < b for a, b in pairwise(words)), "list of words")
    require(grams.dtype == np.uint32 and grams.ndim == 2 and grams.max() < len(words), "n-grams")
    require(ngram_range(terms.ngrams) == terms.ngrams, "n-gram range")
    require(terms.weight in CHOICES["weight"], "weighting")
    require(
        _floats((len(grams),), terms.idf) if terms.weight == "tfidf" else terms.idf is None, "idf"
    )
    require(all(isinstance(word, str) for word in terms.tokeniser.stop_words), "stop list")
    hash(terms.tokeniser)


def _stepped_width(step: Any, width: int) -> int:
    match step:
        case Keep(kept):
            rising = kept.dtype.kind == "i" and kept.ndim == 1 and (np.diff(kept) > 0).all()
            require(rising and kept[0] >= 0 and kept[-1] < width, "selection")
            return len(kept)
        case Project(directions, offset):
            require(_floats((len(offset), width), directions) and offset.ndim == 1, "projection")
            return len(offset)
    require(isinstance(step, Poly2) and type(step.n_features) is int, "feature step")
    require(step.n_features == width, "feature step")
    return width * (width + 3) // 2


def _n_scores(scorer: Any, width: int) -> int:
    match scorer:
        case scorers.Linear(weights, bias, ratios):
            tables = (weights,) if ratios is None else (weights, ratios)
            require(_floats((len(bias), width), *tables) and _floats((len(bias),), bias), "weights")
            return max(len(bias), 2)
        case scorers.OnPresence(inner):
            return _n_scores(inner, width)
        case scorers.Votes(pairs, n):
            require(isinstance(pairs, scorers.Linear) and n > 2, "votes")
            require(isinstance(n, int) and _n_scores(pairs, width) == n * (n - 1) // 2, "votes")
            return n
        case scorers.Kernel(function, support, inner):
            require(_floats((support.shape[0], width), support), "support vectors")
            require(function.name in ("poly", "rbf") and 1 <= function.degree <= 10, "kernel")
            require(np.isfinite([function.gamma, function.degree, function.coef0]).all(), "kernel")
            return _n_scores(inner, support.shape[0])
        case scorers.Gaussian(means, variances, log_prior):
            require(_floats((len(log_prior), width), means, variances), "means and variances")
            require(log_prior.ndim == 1 and (variances > 0).all(), "means and variances")
            return len(log_prior)
        case scorers.Nearest(centres, names, n):
            require(_floats((len(names), width), centres) and names.dtype.kind == "i", "centres")
            require(names.ndim == 1 and names.min() >= 0 and names.max() < n, "centres")
            require(isinstance(n, int), "centres")
            return int(n)
    require(isinstance(scorer, scorers.PerLabel), "scorer")
    require({_n_scores(each, width) for each in scorer.scorers} == {2}, "scorers")
    require(_floats((len(scorer.scorers),), scorer.thresholds), "thresholds")
    return len(scorer.scorers)


def _floats(shape: tuple[int, ...], *arrays: Any) -> bool:
    return all(array.shape == shape and array.dtype.kind == "f" for array in arrays)
