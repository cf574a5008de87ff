"""Choose the terms of `english`, and how much each counts."""

import re
from collections import Counter
from functools import cache

import numpy as np

from model_build.corpus_readers import NEG, POS
from model_build.examples import Examples
from model_build.word_lists import emoji_names, ratings
from sentikit.features.terms import Terms
from sentikit.text.counting import Counts, count_ngrams
from sentikit.text.negation import NEGATED
from sentikit.text.tokeniser import Tokeniser

MIN_DF_WORD, MIN_DF_PAIR = 5, 10
HASHTAG_WORDS = 20_000  # How many of the commonest words a hashtag may be split into.

# Who a text is about should not change its label. Names and nationalities are found by `names`.
IDENTITIES = """he she him her his hers he's she's himself herself man woman men women male female
boy girl boys girls guy lady husband wife boyfriend girlfriend father mother dad mom mum son
daughter brother sister waiter waitress mr mrs ms gay lesbian bisexual trans transgender queer
homosexual heterosexual black white asian african arab muslim muslims islam christian christians jew
jews jewish hindu sikh buddhist atheist catholic immigrant immigrants"""


def tokeniser_for(data: Examples) -> Tokeniser:
    """Return the tokeniser, with the words into which it splits a tag such as #neveragain."""
    seen = Counter(re.findall(r"(?<![#@\w'])[a-z]+\b", " ".join(data.texts).lower()))
    common = [word for word, _ in seen.most_common(HASHTAG_WORDS)]
    short = {word for word in common[:300] if len(word) == 2} | {"a", "i"}
    words = [word for word in common if len(word) > 2 or word in short]
    return Tokeniser(negation=True, informal=True, hashtag_words=" ".join(words))


def count(data: Examples, tokeniser: Tokeniser) -> Counts:
    """Count the texts' terms. Listed words and emoji get a column even if no text has them."""
    listed = [word for word in (*ratings(), *emoji_names()) if " " not in word]
    texts = [*data.texts, *listed, *(f"not {word}" for word in listed)]
    counts = count_ngrams(tokeniser.tokenise(texts, line_breaks=True), (1, 2))
    return Counts(counts.vocabulary, counts.matrix[: len(data.texts)])


def choose_terms(
    data: Examples, tokeniser: Tokeniser, counts: Counts, weights: np.ndarray
) -> tuple[Terms, np.ndarray]:
    """Return the encoder, and its terms' columns in `counts`. Texts of weight 0 play no part."""
    present = (counts.matrix > 0).astype(np.float32)
    df = present.T @ (weights > 0)
    phrased = present.T @ np.isin(data.corpora, ("phrases", "templates")) > 0
    words = [word.removesuffix(NEGATED) for word in counts.vocabulary.words]
    banned = names(data) | set(IDENTITIES.split())
    listed = np.array([word in ratings() or word in emoji_names() for word in words])
    allowed = np.array([word not in banned for word in words])
    telling = listed | [any(map(str.isalnum, word)) for word in words]  # Not bare punctuation.

    first, second = counts.vocabulary.grams.T
    plain = np.array([not word.endswith(NEGATED) for word in counts.vocabulary.words])
    used = {words[word] for word in first[(second == 0) & (df >= MIN_DF_WORD)]}
    worth_listing = listed & (plain | [word in used for word in words])
    common = np.where(second == 0, (df >= MIN_DF_WORD) | worth_listing[first], df >= MIN_DF_PAIR)
    columns = np.flatnonzero(
        (common | phrased) & allowed[first] & allowed[second] & (telling[first] | telling[second])
    )

    # As in NBSVM, a term counts for more if it is far commoner in one class than in the other.
    pos, neg = ((present.T @ (weights * (data.labels == c)))[columns] + 2 for c in (POS, NEG))
    ratio = np.log(pos / pos.sum() / (neg / neg.sum()))
    idf = np.log((1 + np.count_nonzero(weights)) / (5 + df[columns])) + 1
    scale = (idf * np.sqrt(0.3 + abs(ratio))).astype(np.float32)
    return Terms(tokeniser, (1, 2), counts.vocabulary.subset(columns), "tfidf", scale), columns


@cache
def names(data: Examples) -> set[str]:
    """Return the unrated words that nearly always have a capital in the middle of a sentence."""
    rows = np.flatnonzero(~np.char.startswith(data.corpora, "film"))  # Those are in lower case.
    text = "\n".join(data.texts[row] for row in rows if data.corpora[row] != "pros-and-cons")
    seen = Counter(re.findall(r"(?<=[a-z,] )[A-Za-z][a-z]+\b", text))
    capitalised = {word for word, n in seen.items() if word.istitle() and n >= 2}
    found = {word.lower() for word in capitalised if seen[word] > 4 * seen[word.lower()]}
    return found - set(ratings())
