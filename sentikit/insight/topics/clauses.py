"""Tidy reviews and cut them into clauses, so that "great food, rude staff" is two opinions.

A review is first cut into pieces at punctuation, and at "and", "but" and the like. Pieces that
cannot stand alone then rejoin their neighbour in the sentence:

    no verb and no describing word      "The food | and the wine were superb"         (1)
    no subject                          "The soup was cold | bland | and came late"   (2)
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from sentikit._support.types import Bools, Ints
from sentikit.insight.topics.words import Role, family_of, is_known, role_of
from sentikit.text.masking import mask
from sentikit.text.tokeniser import Tokeniser

_END = "\0"  # Of a review.
_CONTRAST = "but|however|although|though|whereas|while|yet|except|despite|unfortunately"
# Every branch follows one character of the first set, which the search can skip to quickly.
_CUT = re.compile(
    rf"""[\0\n|.!?;…,:()–— -](?:
        (?P<stop>(?<=[\0\n|!?;…]) | (?<=\.)(?!\d|com\b)(?<!\b[MD]r\.)(?<!\bMrs\.))
      | (?<=[()–—]) | (?<=[,:])(?![\d/]) | (?<=\ )-+(?=\ ) | (?<=-)-+
      | (?<=\ )(?=[abdehtuwyABH])(?i:(?P<turn>{_CONTRAST})|and)(?=[ ,])
    )[ .!?,]*""",
    re.VERBOSE,
)
_ADDRESS = re.compile(r"https?://[^\s\0]+|www\.[^\s\0]+|@\w+(?:\.[a-z]+)*|\[(?:e-mail|number)\]")
_CLOSED_UP = re.compile(r"-(?:(?<=\b[pP]re-)|(?<=\b[rR]e-)|(?=[fF]i\b|mails?\b))")
_ENGLISH = 0.75  # The least share of known words. Other languages have some, such as "die".
_SPARE = 0.5  # Lets a short text have one unknown word: "needs more legroom".
_DESCRIBING = (Role.GOOD, Role.BAD, Role.QUALITY)
_VERBS = (Role.COPULA, Role.AUXILIARY, Role.LIGHT, Role.ACTION, Role.FAULT)
_BADGE_SHARE, _BADGE_TEXTS = 0.02, 3  # A badge stands beside at least so many different texts.
_MAYBE_BADGE = re.compile(
    r"^[^|\n]{1,40}\| *|\|[^|\n]{1,40}$|\[[^][\n]{1,80}\] *"
    r"|^\W*(?:\w+ )?verified(?: \w+){0,2} *(?:[-–—:.•)]+ *|$)",
    re.IGNORECASE | re.MULTILINE,
)
_LINE_BREAK = re.compile(r"<br ?/?>|(?:\\r)?\\n", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Clauses:
    """All the reviews end to end, as arrays with an entry for each clause or each token."""

    joined: str  # All the reviews.
    starts: Ints  # Of each clause, in `joined`.
    stops: Ints
    review: Ints  # Of each clause.
    whole: Bools  # Whether each clause runs between full stops, or words such as "but".
    words: list[str]  # The distinct tokens.
    families: dict[str, int]  # A number for each distinct family of words.
    word: Ints  # Of each token. Word 0 ends a piece.
    family: Ints
    role: Ints
    clause: Ints

    def texts(self, clauses: Ints) -> list[str]:
        """Return `clauses` as their writers typed them."""
        spans = zip(self.starts[clauses].tolist(), self.stops[clauses].tolist(), strict=True)
        return [self.joined[start:stop].strip() for start, stop in spans]

    def holding(self, *roles: Role) -> Bools:
        """Say which clauses have a word in one of `roles`."""
        return _holding(roles, self.role, self.clause, len(self.starts))

    def in_english(self) -> Bools:
        """Say which reviews have mostly English words."""
        spelt = np.array([word.isalpha() for word in self.words])
        known = np.array([is_known(word) or word in ("i", "a") for word in self.words])
        surplus = (known - _ENGLISH * spelt)[self.word]
        return np.asarray(np.bincount(self.review[self.clause], surplus) >= -_SPARE)

    def spelt(self, tokens: Ints | slice) -> list[str]:
        """Return the words at some positions."""
        return [self.words[word] for word in self.word[tokens].tolist()]

    def among(self, words: str) -> Bools:
        """Say which tokens are one of `words`, which are separated by spaces."""
        wanted = set(words.split())
        return np.array([word in wanted for word in self.words])[self.word]

    def forms_of(self, words: Iterable[str]) -> Bools:
        """Say which tokens are any form of one of `words`."""
        wanted = set(map(family_of, words))
        return np.array([family in wanted for family in self.families])[self.family]

    def find(self, phrase: Sequence[str]) -> Ints:
        """Return where `phrase` starts, with its words in any of their forms."""
        first, *rest = (self.families.get(family_of(word), -1) for word in phrase)
        found = np.flatnonzero(self.family == first)
        for offset, family in enumerate(rest, 1):
            found = found[self.family[found + offset] == family]  # Word 0 stops it at the end.
        return found


def quotable(texts: Sequence[str]) -> list[str]:
    """Return `texts` with garbled characters repaired, and without badges or contact details."""
    return list(map(mask, _without_badges(list(map(_repaired, texts)))))


def split_clauses(reviews: Sequence[str], jobs: int | None = None) -> Clauses:
    """Cut `reviews` into clauses, and tokenise them."""
    joined = _END.join(review.replace(_END, " ") for review in reviews) + _END
    plain = _without_addresses(joined)
    cuts = [(*cut.span(), cut.lastindex or 0) for cut in _CUT.finditer(plain)]
    stops, resumes, cut_by = np.array(cuts, np.int64).T
    starts = np.append(0, resumes[:-1])
    review = np.searchsorted(np.cumsum([len(review) + 1 for review in reviews]), starts, "right")
    pieces = [plain[a:b] for a, b in zip(starts.tolist(), stops.tolist(), strict=True)]
    words, word = tokens_of(pieces, jobs)

    families: dict[str, int] = {}
    family = np.array([families.setdefault(family_of(w), len(families)) for w in words], np.int32)
    role = np.array(list(map(role_of, words)), np.uint8)[word]
    noun = (np.roll(role, 1) == Role.DETERMINER) & (np.roll(role, -1) < Role.GOOD)
    role[noun & ((role == Role.ACTION) | (role == Role.QUALITY))] = Role.THING  # "The handle is".
    piece = np.cumsum(word == 0, dtype=np.int32) - (word == 0)
    stop, turn = (cut_by == _CUT.groupindex[name] for name in ("stop", "turn"))
    ends = _ends_clause(role, piece, stop, turn)
    begins = np.append(True, ends[:-1])
    clause = (np.cumsum(begins, dtype=np.int32) - 1)[piece]
    whole = (stop | turn)[ends] & np.roll(stop | turn, 1)[begins]
    spans = starts[begins], stops[ends]
    tokens = word, family[word], role, clause
    return Clauses(joined, *spans, review[begins], whole, words, families, *tokens)


def tokens_of(texts: Sequence[str], jobs: int | None = None) -> tuple[list[str], Ints]:
    """Tokenise without hyphens. "Wi-Fi" and "pre-paid" become one word, and "check-in" two."""
    texts = [_CLOSED_UP.sub("", text).replace("-", " ") if "-" in text else text for text in texts]
    tokens = Tokeniser().tokenise(texts, jobs)
    return tokens.words, tokens.ids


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


def _without_addresses(text: str) -> str:
    """Blank out links, handles and masks, leaving all else in its place."""
    if "@" in text or "://" in text or "www." in text or "[" in text:
        return _ADDRESS.sub(lambda found: " " * len(found[0]), text)
    return text


def distinct(numbers: Ints) -> Ints:
    """Return `np.unique(numbers)`. Sorting is several times as fast as its hash table."""
    ordered = np.sort(numbers)
    return ordered[np.diff(ordered, prepend=-2) > 0]


def _holding(wanted: Sequence[Role], role: Ints, part: Ints, parts: int) -> Bools:
    """Say which parts of the text have a `wanted` role, given each token's `role` and `part`."""
    found = np.zeros(parts, np.bool_)
    found[part[np.isin(role, wanted, kind="table")]] = True
    return found


def _ends_clause(role: Ints, piece: Ints, stop: Bools, turn: Bools) -> Bools:
    """Say which pieces end a clause, given which come before a full stop or a "but"."""

    def has(*roles: Role) -> Bools:
        return _holding(roles, role, piece, len(stop))

    bare = ~has(*_DESCRIBING, *_VERBS, Role.NEGATOR)  # (1)
    no_subject = ~has(Role.THING, Role.VAGUE, Role.FAULT) & has(*_DESCRIBING, *_VERBS)  # (2)
    # A run of bare pieces is the subject of what follows only if that has a verb.
    places = np.arange(len(bare))
    following = np.minimum.accumulate(np.where(~bare | stop | turn, places, len(bare))[::-1])[::-1]
    leads = bare & (has(*_VERBS)[following] | np.roll(stop, 1)) & ~turn
    trails = bare & ~leads | no_subject
    return np.asarray(stop | ~(leads | np.roll(trails, -1)))
