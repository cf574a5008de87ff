"""Turn texts into one stream of word ids: split, mark negation, drop stop words, stem."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import compress, pairwise
from operator import ne

import numpy as np

from sentikit import limits
from sentikit._support.progress import track
from sentikit._support.threads import in_threads
from sentikit._support.types import Ints
from sentikit._support.validation import check_settings
from sentikit.errors import InputError, require_choice
from sentikit.text import scanner
from sentikit.text.informal import informal_text, informal_word, split_hashtags
from sentikit.text.negation import NEGATED, Scope
from sentikit.text.numbering import Numbering
from sentikit.text.repair import repair, without_colour_codes
from sentikit.text.tokens import Tokens, cuts_by_size
from sentikit.text.vocabulary import renumber

TOKENISER_VERSION = 3
_SHARE_CHARACTERS = 2_000_000  # What one thread takes at a time.
_PIECE_CHARACTERS = 250_000  # What it scans at a time, which fits the processor's cache.


@dataclass(frozen=True)
class Tokeniser:
    """How a text becomes tokens. The result depends on that one text alone.

    >>> tokens = Tokeniser(negation=True).tokenise(["It isn’t GOOD :("])
    >>> [tokens.words[i] for i in tokens.ids]
    ['it', 'is', "n't", 'good_NEG', ':(', '']
    """

    tokens: str = "words"
    stem: str | None = None
    negation: bool = False
    stop_words: tuple[str, ...] = ()
    version: int = TOKENISER_VERSION  # Of the token rule. A saved model keeps its own.
    informal: bool = False  # Whether to take the steps in `informal.py`.
    hashtag_words: str = field(default="", repr=False)  # For tags that have no capitals.

    def __post_init__(self) -> None:
        check_settings(tokens=self.tokens, negation=self.negation)
        if self.stem is not None:
            _stemmer(self.stem)

    def tokenise(
        self, texts: Sequence[str], jobs: int | None = None, *,
        sort: bool = True, line_breaks: bool = False,
    ) -> Tokens:  # fmt: skip
        """Tokenise `texts`, on several threads. Looking words up needs no `sort`.

        With `line_breaks`, they stay as the token `LINE_BREAK`, which no n-gram crosses.
        """
        words, ids = self._split(texts, jobs)

        # The other steps work on distinct words, so each word is stemmed only once.
        if self.informal:
            words = list(map(informal_word, words))
        negated = Scope.of(words, self.version).mark(ids) if self.negation else None
        stop = {normalise(word, self.version) for word in self.stop_words}
        stop -= {"", scanner.LINE_BREAK}
        if not line_breaks and scanner.LINE_BREAK in words:
            stop.add(scanner.LINE_BREAK)
        if stop:
            ids = ids[np.tile([word not in stop for word in words], 2)[ids]]
        if self.stem is not None:
            stem = _stemmer(self.stem)
            words = [stem(word) or word for word in words]
        ranks: Ints = np.arange(len(words))
        if negated is not None:  # Most words never are, so need no second spelling.
            ranks = np.append(ranks, len(words) - 1 + negated.cumsum())
            words += [word + NEGATED for word in compress(words, negated.tolist())]
        if sort:
            words, alphabetical = _alphabetical(words)
            ranks = alphabetical[ranks]
        renumber(ids, ranks.astype(np.uint32), ids)
        return Tokens(words, ids)

    def _split(self, texts: Sequence[str], jobs: int | None) -> tuple[list[str], Ints]:
        """Return the distinct tokens, and the index among them of each token of `texts`."""

        def one_share(share: Sequence[str]) -> tuple[Numbering, list[Ints]]:
            own = Numbering()
            return own, [own.number(*self._scan(piece)) for piece in _cut(share, _PIECE_CHARACTERS)]

        _check(texts)
        shares, whole, stream = _cut(texts, _SHARE_CHARACTERS), Numbering(), bytearray()
        for own, pieces in track(in_threads(one_share, shares, jobs), "Tokenising", len(shares)):
            numbers = whole.add(own)
            for ids in pieces:
                renumber(ids, numbers, ids)
                stream += ids.data
        return whole.words(), np.frombuffer(stream, np.uint32)

    def _scan(self, texts: Sequence[str]) -> tuple[Ints, Ints, Ints]:
        # The other rules copy other programs, so they heed a line break only to end a negation.
        lines = self.version >= 3 and (self.tokens == "words" or self.negation)
        if self.tokens == "whitespace":
            return scanner.scan([text.lower() for text in texts], spaces_only=True, lines=lines)
        if self.tokens == "words" and self.version >= 3:  # Before their capitals are lost.
            known = self.hashtag_words
            texts = [split_hashtags(text, known) if "#" in text else text for text in texts]
        texts = [normalise(text, self.version) for text in texts]
        if self.informal:
            texts = [informal_text(text, self.version) for text in texts]
        if self.tokens == "words":
            return scanner.scan(texts, spaces_only=False, lines=lines)
        split = _splitter(self.tokens)
        by_line = (text.splitlines() if lines else [text] for text in texts)
        texts = ["\n".join(" ".join(split(line)) for line in text) for text in by_line]
        return scanner.scan(texts, spaces_only=True, lines=lines)


def normalise(text: str, version: int = TOKENISER_VERSION) -> str:
    """Convert to lower case and NFC, with plain apostrophes. From version 2, repair it first."""
    if version >= 3:
        text = without_colour_codes(text)
        text = text.replace("‚Äô", "'")  # An apostrophe in UTF-8, read as Mac Roman.
    text = (text if version == 1 else repair(text, " " if version == 2 else "\n")).lower()
    if text.isascii():
        return text
    # Emoji colour selectors and soft hyphens are invisible. Turkish İ lowers to i and a dot.
    for typed, plain in (("’", "'"), ("\ufe0f", ""), ("\xad", ""), ("i\u0307", "i")):
        text = text.replace(typed, plain)
    return unicodedata.normalize("NFC", text)


def words_holding(runs: Sequence[str], text: str) -> list[str]:
    """For each character n-gram, return the word of `text` that holds its middle character.

    >>> words_holding(["␣ba", "t␣bad", "␣"], "Not bad!")
    ['bad', 'bad', 'not']
    """
    spelt, tokens = "".join(_splitter("characters")(normalise(text))), Tokeniser().tokenise([text])
    words = [tokens.words[word] for word in tokens.ids[:-1]] or [spelt]
    ends = [0]
    for word in words:
        ends.append(max(spelt.find(word, ends[-1]), ends[-1]) + len(word))
    middles = [spelt.find(run) + len(run) // 2 for run in runs]
    return [words[place] for place in np.searchsorted(ends[1:-1], middles, side="right")]


def _check(texts: Sequence[str]) -> None:
    for place, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise InputError(
                f"Text {place} is {text!r:.40}, not a string.",
                fix='Give every text as a string; a missing one can be "".',
            )
        if len(text) > limits.DOCUMENT_BYTES // 4:  # A character takes at most four bytes.
            limits.check_document(len(text.encode(errors="replace")), f"Text {place}")


def _cut(texts: Sequence[str], characters: int) -> list[Sequence[str]]:
    cuts = cuts_by_size(np.fromiter(map(len, texts), np.int64, len(texts)) + 1, characters)
    return [texts[start:stop] for start, stop in pairwise(cuts)]


def _alphabetical(spellings: list[str]) -> tuple[list[str], Ints]:
    """Return the distinct `spellings`, sorted, and each one's index among them."""
    order = sorted(range(len(spellings)), key=spellings.__getitem__)
    ordered = list(map(spellings.__getitem__, order))
    distinct = [True, *map(ne, ordered, ordered[1:])]  # Words may share a stem.
    ranks = np.empty(len(spellings), np.uint32)
    ranks[order] = np.cumsum(distinct) - 1
    return list(compress(ordered, distinct)), ranks


@cache
def _splitter(tokens: str) -> Callable[[str], Sequence[str]]:
    if tokens == "characters":
        return lambda text: f"␣{'␣'.join(text.split())}␣" if text.strip() else ""
    from nltk.tokenize import TreebankWordTokenizer, TweetTokenizer

    tokeniser = TreebankWordTokenizer() if tokens == "treebank" else TweetTokenizer()
    split: Callable[[str], list[str]] = tokeniser.tokenize
    return split


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    from nltk.stem import SnowballStemmer

    require_choice("stem", language, SnowballStemmer.languages)
    stem: Callable[[str], str] = SnowballStemmer(language).stem
    return stem
