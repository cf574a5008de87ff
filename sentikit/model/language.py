"""Notice text that is not English, from the words that the built-in model knows."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from sentikit._io.progress import tell
from sentikit.features.terms import Terms
from sentikit.text.informal import informal_text, informal_word
from sentikit.text.tokeniser import normalise
from sentikit.training.pipeline import Pipeline

OTHER_LANGUAGES = (
    "Some of the text does not look like English, and the built-in model knows no other "
    "language. Its labels for that text mean little: train a model on your own labels."
)

_TEXTS, _CHARACTERS = 100, 300  # How much is looked at.
_WORD = re.compile(r"[^\W\d_]{2,}")
# Common in English and rare elsewhere, unlike "a", "in" and "no".
_ENGLISH = re.compile(
    r"\b(?:the|and|this|that|with|you|your|it|my|not|but|are|have|from|they|she|his|very|of|for)\b"
)
# Common words of other languages. The model knows some of them, from names and quotations.
_OTHER = re.compile(
    "de|el|la|los|las|es|muy|que|por|una|nada|bueno|le|les|un|et|est|pas|je|très|der|das|ist|und"
    "|ich|nicht|sehr|il|di|che|molto|não|muito|het|een|niet"
)
_FOREIGN_TEXTS = 0.1  # A smaller share may be no more than names and misspellings.


def note_other_languages(pipeline: Pipeline, texts: Sequence[str]) -> None:
    """Tell the user if many of `texts` do not look like English."""
    if has_other_languages(pipeline, texts):
        tell([OTHER_LANGUAGES])


def has_other_languages(pipeline: Pipeline, texts: Sequence[str]) -> bool:
    """Whether a tenth of `texts`, or more, do not look like English."""
    encoders = (member.features.encoder for member in pipeline.members)
    known = next(each.vocabulary.words for each in encoders if isinstance(each, Terms))
    sample = texts[:: len(texts) // _TEXTS + 1]
    foreign = sum(looks_foreign(text[:_CHARACTERS], known) for text in sample)
    return foreign > 0 and foreign >= _FOREIGN_TEXTS * len(sample)


def looks_foreign(text: str, known: Sequence[str]) -> bool:
    """Whether `text` has no common English word, and half its letters are in unknown words.

    `known` is in alphabetical order. One unknown word in the English alphabet may be a name.
    """
    text = informal_text(normalise(text))
    if _ENGLISH.search(text):
        return False
    words = _WORD.findall(text)
    unknown = [w for w in words if _OTHER.fullmatch(w) or not _is_in(known, informal_word(w))]
    letters = "".join(unknown)
    return (len(unknown) > 1 or not letters.isascii()) and 2 * len(letters) >= len("".join(words))


def _is_in(known: Sequence[str], word: str) -> bool:
    place = bisect_left(known, word)
    return place < len(known) and known[place] == word
