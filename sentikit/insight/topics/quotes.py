"""Show what people say: tidy their texts, and choose a topic's quotes and typical words."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from sentikit._support.types import Floats, Ints
from sentikit.insight.topics.clauses import Clauses
from sentikit.insight.topics.words import Role
from sentikit.text.masking import mask

_WORDS_SHOWN, _QUOTES, _SHORTLIST = 3, 3, 150
_SHORTEST, _LONGEST = 36, 110  # Characters in a quote that reads well.
_LONGEST_QUOTE = 200
_CONJUNCTION = re.compile(r"^(?:(?:and|but|yet|also|however|though|although|plus)\b[ ,]*)+", re.I)
_ROUGH = re.compile(r"^(so|which|that|or|as|with|because|if|while|except)\b|[@#*()\n]|http| but ")
_BADGE_SHARE, _BADGE_TEXTS = 0.02, 3  # A badge stands beside at least so many different texts.
_MAYBE_BADGE = re.compile(
    r"^[^|\n]{1,40}\| *|\|[^|\n]{1,40}$|\[[^][\n]{1,80}\] *"
    r"|^\W*(?:\w+ )?verified(?: \w+){0,2} *(?:[-–—:.•)]+ *|$)",
    re.IGNORECASE | re.MULTILINE,
)
_LINE_BREAK = re.compile(r"<br ?/?>|(?:\\r)?\\n", re.IGNORECASE)


def quotable(texts: Sequence[str]) -> list[str]:
    """Return `texts` with garbled characters repaired, and without badges or contact details."""
    return list(map(mask, _without_badges(list(map(_repaired, texts)))))


def typical_words(clauses: Clauses, own: Ints) -> list[str]:
    """Return the describing words, such as "slow", that the clauses `own` use most."""
    found = np.flatnonzero(clauses.role == Role.QUALITY)
    negated = (clauses.role[found - 1] == Role.NEGATOR) | (clauses.role[found - 2] == Role.NEGATOR)
    found = found[np.isin(clauses.clause[found], own) & ~negated]
    counts = Counter(clauses.word[found].tolist()).most_common(_WORDS_SHOWN)
    return [clauses.words[word] for word, count in counts if count >= max(2, len(own) / 20)]


def choose_quotes(clauses: Clauses, own: Ints, merit: Floats, term: str) -> list[tuple[int, str]]:
    """Return a few reviews and their clauses: clear, short, whole and unlike each other.

    `merit` is how well each of the clauses `own` makes the point. A long one is cut near `term`.
    """
    length = clauses.stops[own] - clauses.starts[own]
    merit = merit + 0.4 * clauses.whole[own]
    merit -= np.maximum(1 - length / _SHORTEST, 0) + np.maximum(length / _LONGEST - 1, 0)
    best = np.argsort(-merit, kind="stable")[:_SHORTLIST]

    texts = [_CONJUNCTION.sub("", text) or text for text in clauses.texts(own[best])]
    merit = merit[best] - [0.4 * bool(_ROUGH.search(text.lower())) for text in texts]
    merit += [0.3 * (term in text.lower()) for text in texts]
    reviews, bags = clauses.review[own[best]], [set(text.lower().split()) for text in texts]
    chosen: list[tuple[int, str]] = []
    while len(chosen) < _QUOTES and np.isfinite(merit).any():
        top = int(merit.argmax())
        chosen.append((int(reviews[top]), _excerpt(texts[top], term)))
        alike = np.array([len(bag & bags[top]) / len(bag | bags[top]) for bag in bags])
        merit -= alike / 2
        merit[(alike > 0.8) | (reviews == reviews[top])] = -np.inf
    return chosen


def _excerpt(text: str, term: str) -> str:
    """Cut a long clause down to the whole words around `term`."""
    if len(text) <= _LONGEST_QUOTE:
        return text
    place = max(text.lower().find(word) for word in term.split())
    start = text.rfind(" ", 0, max(place - _LONGEST_QUOTE // 2, 0)) + 1
    return text[start : start + _LONGEST_QUOTE].rsplit(" ", 1)[0]


def _repaired(text: str) -> str:
    if not text.isascii() or "&" in text:
        from ftfy import fix_text

        text = fix_text(text, unescape_html=True, uncurl_quotes=False, fix_character_width=False)
    return _LINE_BREAK.sub("\n", text) if "<" in text or "\\" in text else text


def _without_badges(texts: list[str]) -> list[str]:
    """Remove what a site adds to many reviews, such as "Trip Verified |"."""
    rows = [
        row for row, text in enumerate(texts) if "|" in text or "[" in text or "erified" in text
    ]
    beside = defaultdict(set)
    for row in rows:
        for found in _MAYBE_BADGE.findall(texts[row]):
            beside[found].add(texts[row])
    least = max(_BADGE_TEXTS, _BADGE_SHARE * len(texts))
    badges = {found for found, own in beside.items() if len(own) >= least}
    for row in rows if badges else ():
        texts[row] = _MAYBE_BADGE.sub(lambda m: "" if m[0] in badges else m[0], texts[row])
    return texts
