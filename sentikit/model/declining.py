"""Which rows a model gives no label, and why. The Compact Language Detector 2 tells languages."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import pycld2

from sentikit._support.display import counted
from sentikit.data.non_answers import is_no_answer
from sentikit.text.repair import without_colour_codes
from sentikit.text.vocabulary import Vocabulary

Reason: TypeAlias = Literal["blank", "no answer", "other language", "no known terms", "unsure"]
REASONS: tuple[Reason, ...] = get_args(Reason)  # A row gets the first that applies.
MULTILINGUAL_HINT = "For languages other than English, use -m multilingual."
_CHARACTERS = 300  # How much of a text is judged.
# Common in English and rare elsewhere, unlike "a", "in", "of" and "for". One of these near the
# start settles most English texts, at a fraction of the detector's cost.
_ENGLISH = frozenset([
    "the", "and", "this", "that", "with", "you", "your", "it", "it's", "i'm", "not", "but", "have",
    "from", "they", "she", "his", "very", "were", "would", "what", "when",
])  # fmt: skip
# Common in short reviews in German, Spanish, Portuguese, French, Italian and Dutch, and not
# English. The detector cannot judge a text of two or three words, but one of these settles it.
_FOREIGN = frozenset([
    "sehr", "nicht", "ganz", "schlecht", "danke", "alles", "muy", "bueno", "buena", "buen", "malo",
    "mala", "gracias", "excelente", "muito", "bom", "ruim", "ótimo", "não", "très", "tres", "bien",
    "mauvais", "parfait", "molto", "buono", "ottimo", "pessimo", "goed", "slecht", "niet", "zeer",
    "gusta", "gostei", "ist", "kein", "keine",
])  # fmt: skip
_START = 100  # Characters.
_ADDRESS = re.compile(r"https?://\S*|www\.\S*|[@#$]\w+")  # Also handles, hashtags and tickers.
_WORD = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPTS = re.compile(r"[\u0370-\u1dff\u3040-\ud7ff]")  # From Greek to Korean.
_FEW_WORDS = 5


@dataclass(frozen=True)
class Screen:
    """Which texts a model declines. Every model declines a blank one."""

    strict: bool = False  # Whether it declines non-answers, and texts that have no known term.
    english: Vocabulary | None = None  # If given, a text in another language is declined.

    def reason(self, text: str, unknown: bool) -> Reason | None:
        """Return why `text` gets no label, if it gets none. The caller says if it is `unknown`."""
        text = without_colour_codes(text)
        if not text or text.isspace():
            return "blank"
        if self.strict and is_no_answer(text):
            return "no answer"
        if self.english is not None and is_other_language(text, self.english):
            return "other language"
        return "no known terms" if unknown else None


def count_reasons(reasons: Iterable[Reason | None]) -> Counter[Reason]:
    """Count the rows that were declined for each reason."""
    return Counter(filter(None, reasons))


def declined_notes(counts: Counter[Reason]) -> list[str]:
    """Say how many rows have no label, and why."""
    if not counts:
        return []
    listed = ", ".join(f"{reason} {counts[reason]:,}" for reason in REASONS if counts[reason])
    hint = f" {MULTILINGUAL_HINT}" if counts["other language"] else ""
    return [f"Gave no label to {counted(counts.total(), 'row')}: {listed}.{hint}"]


def is_other_language(text: str, known: Container[str]) -> bool:
    """Whether `text` is in a language other than English, whose words are `known`.

    The detector errs most on short texts, so there most letters must be in unknown words.

    >>> [is_other_language(text, {"super"}) for text in ("非常好", "Je ne suis pas ravi", "Super")]
    [True, True, False]
    """
    if not _ENGLISH.isdisjoint(text[:_START].lower().split()):
        return False
    text = _ADDRESS.sub(" ", text[:_CHARACTERS].lower())
    words = _WORD.findall(text)
    telling = sum(map(_FOREIGN.__contains__, words)) if len(words) < _FEW_WORDS else 0
    if telling and (2 * telling >= len(words) or _is_detected(text)):
        return True
    letters = "".join(words)
    unknown = "".join([word for word in words if word not in known or not word.isascii()])
    if not unknown or (len(words) == 1 and unknown.isascii()):  # It may be a name or a slip.
        return False
    # By bytes, since a Chinese character says about as much as three Latin letters.
    if 2 * len("".join(_OTHER_SCRIPTS.findall(unknown)).encode()) >= len(letters.encode()):
        return True
    if len(words) < _FEW_WORDS and 3 * len(unknown) < 2 * len(letters):
        return False
    return _is_detected(text)


def _is_detected(text: str) -> bool:
    if not text.isprintable():  # The detector refuses control characters.
        text = "".join(character if character.isprintable() else " " for character in text)
    _, _, ((_, language, _, _), *_) = pycld2.detect(text, isPlainText=True, bestEffort=True)
    return language not in ("en", "un")  # "un" is unknown.
