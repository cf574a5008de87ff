"""The lexicon classifier: add up the scores of a text's words. It learns nothing from the labels.

    score = Σ_w count(w) · weight(w)                                            (1)
    weight(w) = the lexicon's score for w, times `strong` if w is a strong word (2)

The text is positive if score ≥ threshold.                                      (3)
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from sentikit import limits
from sentikit._support.csr import dot
from sentikit._support.progress import tell
from sentikit._support.types import Floats
from sentikit.classifiers.scorers import Linear
from sentikit.classifiers.traits import Description, Reference, Traits
from sentikit.data.dataset import DataSummary
from sentikit.data.lexicon_file import Entry, read_lexicon
from sentikit.errors import InputError, some
from sentikit.features.chain import Features
from sentikit.features.corpus import TrainingSet
from sentikit.features.settings import FeatureSettings, feature_settings
from sentikit.features.terms import Phrase, Phrases
from sentikit.learners.learner import Learner
from sentikit.learners.spec import plain
from sentikit.model.opening import load_model
from sentikit.model.pipeline import Diagnostics, Member, Pipeline
from sentikit.model.sentiments import (
    clear_sign,
    direction_of,
    sentiment_of,
    sentiments,
    unclear_direction,
)
from sentikit.text.tokeniser import Tokeniser

_OPTIONS = ("tokens", "weight", "stem", "negation", "stop_words")  # The feature options it takes.
_ROUNDING = 1e-9  # A sum of fractions may fall this far short of a threshold that it equals.
_SOURCE = Reference(
    "Taboada et al. 2011",
    "Taboada, M. et al. (2011). Lexicon-based methods for sentiment analysis. Computational "
    "Linguistics 37(2).",
)


class Lexicon(Learner):
    """Scores texts with the lexicon in `file`."""

    traits = Traits("texts", uses_labels=False)

    def describe(self, n_classes: int) -> list[Description]:
        sentence = (
            "adds up the polarity times the strength of each occurrence of a listed word. A text "
            "is positive if its score is at or above the threshold"
        )
        terms = r"\sum_t x_t \cdot \mathrm{polarity}(t) \cdot \mathrm{strength}(t)"
        formula = rf"\mathrm{{score}}(x) = {terms}"
        return [Description("the lexicon classifier", sentence, (formula,), _SOURCE)]

    @property
    def features(self) -> FeatureSettings:
        options = {name: value for name, value in self.spec.options.items() if name in _OPTIONS}
        weight = "presence" if options.get("weight") == "presence" else "count"
        return feature_settings(options | {"weight": weight})

    def defaults(self) -> dict[str, Any]:
        return {"file": None, "strong": 1, "threshold": 0}

    def takes(self, setting: str) -> bool:
        return setting in _OPTIONS or setting in self.defaults()

    def settings(self) -> dict[str, Any]:
        options = {name: getattr(self.features, name) for name in _OPTIONS}
        return dict(plain(self.own_settings | options | {"file": self._file.name}))

    def check_settings(self) -> None:
        super().check_settings()
        if self.features.tokens == "characters":
            raise InputError(
                "A lexicon lists words, so it cannot use --tokens characters.", fix="Leave it out."
            )
        entries = read_lexicon(self._file)
        if self.own_settings["strong"] != 1 and not any(entry.strong for entry in entries):
            raise InputError(
                f"{self._file} marks no word as strong, so strong would change nothing.",
                fix="Leave out strong, or use a lexicon that gives each word an intensity.",
            )

    def check(self, data: DataSummary, n_rows: int) -> None:
        if data.kind != "text" or data.multilabel:
            raise InputError(
                f"A lexicon needs one text and one label for each instance, unlike {data.name}.",
                fix="Use another model, such as logistic.",
            )
        _positive_class(list(data.classes))
        ignored = [name for name in self.spec.options if name not in _OPTIONS]
        if self.spec.options.get("weight") == "tfidf":
            ignored.append("tfidf")
        if self.spec.transformer is not None:
            ignored.append("features")
        if ignored:
            tell([f"The lexicon counts its own words and phrases, and ignores {some(ignored)}."])

    def learn(self, train: TrainingSet) -> Pipeline:
        file, features, settings = self._file, self.features, self.own_settings
        cache = train.labelled.corpus.cache
        terms, (weak, strong) = cache.get((file, features), lambda: _encode(file, features))
        weights = weak + settings["strong"] * strong  # (2)
        bias = -settings["threshold"] + (_ROUNDING if (weights % 1).any() else 0.0)  # (3)
        # A linear scorer gives the second class's lead. Either way, a tie is positive.
        if any(map(sentiment_of, train.classes)):
            sign = 1 if _positive_class(train.classes) == 1 else -1
        else:
            sign = _direction(train, dot(terms.transform(train.labelled), weights[None])[:, 0])
        scorer = Linear(sign * weights[None], np.array([sign * bias]), second_wins_ties=sign > 0)
        return Pipeline((Member(terms, scorer),), diagnostics=Diagnostics(len(weights)))  # (1)

    @property
    def _file(self) -> Path:
        if self.own_settings["file"] in (None, ""):
            raise InputError(
                "The lexicon model needs a file of words and scores.",
                fix="Name it, as in -m lexicon:file=words.txt.",
            )
        return Path(str(self.own_settings["file"]))


def _positive_class(classes: Sequence[str]) -> int:
    """Return the position of the more positive of two classes."""
    meanings = sentiments(classes)
    ranks = [{"neg": -1, "pos": 1}.get(meanings.get(label, ""), 0) for label in classes]
    if len(classes) != 2 or ranks[0] == ranks[1]:
        raise InputError(
            f"A lexicon needs one negative and one positive class, not {some(classes)}.",
            fix="Say which is which with --relabel LABEL=neg and --relabel LABEL=pos. "
            "Drop any other with --relabel LABEL=.",
        )
    return int(ranks[1] > ranks[0])


def _direction(train: TrainingSet, scores: Floats) -> int:
    """Return 1 if the second of two numbered classes is the positive one, and −1 if the first."""
    y = train.y.astype(float)
    sign = clear_sign(y, np.sign(scores)) or direction_of(y, train.labelled.samples(), load_model())
    if sign:
        return sign
    raise unclear_direction(train.classes)


def _encode(file: Path, features: FeatureSettings) -> tuple[Features, Floats]:
    """Tokenise the entries as texts are. Those that become one term share their mean score.

    The scores have two rows: those of the weak entries, and of the strong.
    """
    entries = _without_stop_words(read_lexicon(file), features.tokeniser)
    tokeniser = replace(features.tokeniser, stop_words=())
    by_term: dict[Phrase, list[Entry]] = defaultdict(list)
    for entry, term in zip(entries, _split([e.text for e in entries], tokeniser), strict=True):
        by_term[term].append(entry)
    if tokeniser.negation:  # After a negator, an entry has the opposite score.
        listed, negated = set(by_term), _split([f"not {e.text}" for e in entries], tokeniser)
        for entry, term in zip(entries, negated, strict=True):
            if term[1:] not in listed:
                by_term[term[1:]].append(replace(entry, score=-entry.score))
    if long := [own[0].text for term, own in by_term.items() if len(term) > limits.NGRAM_LENGTH]:
        tell([f"Left out lexicon entries of over {limits.NGRAM_LENGTH} tokens: {some(long, 3)}."])
    terms = sorted(term for term in by_term if 0 < len(term) <= limits.NGRAM_LENGTH)
    if not terms:
        raise InputError(
            f"No entry of {file} is left after tokenising.",
            fix="List single words or short phrases that are not stop words.",
        )
    scores = np.zeros((2, len(terms)))
    for column, term in enumerate(terms):
        for entry in by_term[term]:
            scores[int(entry.strong), column] += entry.score / len(by_term[term])
    return Features(Phrases.of(terms, features.tokeniser, features.weight)), scores


def _without_stop_words(entries: Sequence[Entry], tokeniser: Tokeniser) -> Sequence[Entry]:
    """Drop the entries that hold a stop word: "not good" must not turn into "good"."""
    if not tokeniser.stop_words:
        return entries
    texts = [entry.text for entry in entries]
    left, whole = _split(texts, tokeniser), _split(texts, replace(tokeniser, stop_words=()))
    return [entry for entry, a, b in zip(entries, left, whole, strict=True) if a == b]


def _split(texts: Sequence[str], tokeniser: Tokeniser) -> list[Phrase]:
    tokens = tokeniser.tokenise(texts, jobs=1)
    ids = tokens.ids
    words = [tokens.words[word] for word in ids.tolist()]
    ends = [-1, *np.flatnonzero(ids == 0).tolist()]
    return [tuple(words[start + 1 : end]) for start, end in pairwise(ends)]
