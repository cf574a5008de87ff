"""Find the tokens in texts.

The rule for `words`. At each position, the first of these that matches is taken:

    a space, or an HTML line break such as <br />     dropped                  (1)
    an emoticon, if no letter or digit follows        :)  ;-(  :d  <3  ^_^     (2)
    letters, digits and marks, joined by              it's  8.5/10  clichéd    (3)
        ' between letters, or . , / between digits
        with a final n't split off                    is n't                   (4)
    any other character with its marks, joined        !  好  👍🏽  🇬🇧           (5)
        to more symbols by zero-width joiners

With `lines`, a line break of either kind is not dropped, but becomes the token `LINE_BREAK`.

The rule is part of the model format: a change to it needs a new `TOKENISER_VERSION`.
"""

import unicodedata
from collections.abc import Sequence

import numpy as np

from sentikit._support.compiled import compiled, helper
from sentikit._support.types import Ints
from sentikit.limits import TOKEN_CHARACTERS
from sentikit.text.numbering import PADDING, code_points

LINE_BREAK = "\r"  # It is a space to every rule, so no other token holds it.

_LINE_ENDS = tuple(map(ord, "\n\v\f\r\x85\u2028\u2029"))
_NEWLINE, _BLANK, _QUOTE, _SLASH, _LESS, _MORE, _JOINER = map(ord, "\n '/<>\u200d")
_B, _R, _N, _T, _THREE, _DOT, _COMMA, _LOW_LINE = map(ord, "brnt3.,_")
_EYES, _NOSES, _MOUTHS, _SQUINTS = (tuple(map(ord, s)) for s in (":;=", "-'", ")(][dp/\\|", "^-"))

SPACE, LETTER, DIGIT, MARK, SINGLE, SYMBOL, FLAG = range(7)
_UNSEEN = 255

# Chinese and Japanese are written without spaces, so each of their characters stands alone.
_UNSPACED = (
    (0x3005, 0x3007), (0x3040, 0x30FF), (0x31F0, 0x31FF), (0x3400, 0x9FFF), (0xF900, 0xFAFF),
    (0xFF66, 0xFF9F), (0x20000, 0x323AF),
)  # fmt: skip
# Joiners, skin tones and flag tags belong to the character before them.
_ATTACHED = ((0x200C, 0x200D), (0x1F3FB, 0x1F3FF), (0xE0020, 0xE007F))
_FLAG_LETTERS = ((0x1F1E6, 0x1F1FF),)
# Classifying all of Unicode would take a second, so the tables fill as characters turn up.
_KINDS = np.full(0x110000, _UNSEEN, np.uint8)
_SPACE_OR_LETTER = np.full(0x110000, _UNSEEN, np.uint8)


def scan(texts: Sequence[str], *, spaces_only: bool, lines: bool) -> tuple[Ints, Ints, Ints]:
    """Tokenise `texts` by the rule above, or at spaces only. An empty token ends each text.

    Return their code points, and where each token starts and stops in them.
    """
    codes = code_points("\n".join([LINE_BREAK, *texts, PADDING]))
    ends = np.cumsum([len(text) + 1 for text in texts], dtype=np.int64) + 1
    kinds = _kinds_table(codes, spaces_only=spaces_only)
    runs, starts, stops = np.empty((3, len(codes)), np.uint32)
    rule = spaces_only, lines, TOKEN_CHARACTERS
    found = _find_tokens(codes, kinds, ends, *rule, runs, starts, stops)
    return codes, starts[:found], stops[:found]


def _kind_of(character: str) -> int:
    """Return the kind of one character."""

    def in_ranges(ranges: tuple[tuple[int, int], ...]) -> bool:
        return any(first <= ord(character) <= last for first, last in ranges)

    category = unicodedata.category(character)
    if category[0] == "M" or in_ranges(_ATTACHED):
        return MARK
    if category[0] == "Z" or category in ("Cc", "Cf", "Cs"):
        return SPACE
    if in_ranges(_UNSPACED):
        return SINGLE
    if in_ranges(_FLAG_LETTERS):
        return FLAG
    if category in ("So", "Cn"):  # An emoji newer than this Python is unassigned, Cn.
        return SYMBOL
    return {"L": LETTER, "N": DIGIT}.get(category[0], SINGLE)


def _kinds_table(codes: Ints, *, spaces_only: bool) -> Ints:
    """Return a table from code point to kind that covers `codes`.

    With `spaces_only`, whatever `str.split` does not split at is a letter.
    """
    table = _SPACE_OR_LETTER if spaces_only else _KINDS
    candidates = np.concatenate([np.arange(128, dtype=np.uint32), codes[codes > 127]])
    for code in set(candidates[table[candidates] == _UNSEEN].tolist()):
        if spaces_only:
            table[code] = SPACE if chr(code).isspace() else LETTER
        else:
            table[code] = _kind_of(chr(code))
    return table


@compiled
def _find_tokens(
    codes: Ints, kinds: Ints, ends: Ints, spaces_only: bool, lines: bool, longest: int,
    runs: Ints, starts: Ints, stops: Ints,
) -> int:  # fmt: skip
    """Fill `starts` and `stops` with each token's span; return how many there are."""
    # First find where each run of letters, digits and marks ends. That needs no branch, and the
    # processor would mispredict one at the end of every word.
    stop = len(codes)
    for i in range(len(codes) - 1, -1, -1):
        stop = stop if LETTER <= kinds[codes[i]] <= MARK else i
        runs[i] = stop

    found, i = 0, 2
    line_break = 0, 1  # The span of `LINE_BREAK`, which stands before the first text.
    for end in ends:
        while i < end:
            kind = kinds[codes[i]]
            stop = i + 1
            if kind == SPACE:  # (1)
                if codes[i] != _BLANK and lines and codes[i] in _LINE_ENDS:
                    starts[found], stops[found] = line_break
                    found += 1
                i = stop
                continue
            if kind <= DIGIT:  # (3)
                stop = runs[i]
                while codes[stop] != _BLANK and _joins(codes, kinds, stop):
                    stop = runs[stop + 1]
                ending = codes[stop - 3], codes[stop - 2], codes[stop - 1]
                if ending == (_N, _QUOTE, _T) and stop - i > 3 and not spaces_only:  # (4)
                    starts[found], stops[found] = i, min(stop - 3, i + longest)
                    found, i = found + 1, stop - 3
            elif codes[i] == _LESS and _line_break_end(codes, i):  # (1)
                starts[found], stops[found] = line_break
                found, i = found + lines, _line_break_end(codes, i)
                continue
            else:
                stop = _emoticon_end(codes, kinds, i) or _symbol_end(codes, kinds, i)
            starts[found], stops[found] = i, min(stop, i + longest)
            found, i = found + 1, stop + (codes[stop] == _BLANK)
        starts[found] = stops[found] = end
        found, i = found + 1, end + 1
    return found


@helper
def _joins(codes: Ints, kinds: Ints, i: int) -> bool:
    """Whether the character at `i` holds a word together, by (3)."""
    code, before, after = codes[i], kinds[codes[i - 1]], kinds[codes[i + 1]]
    if code == _QUOTE:
        return bool(before != DIGIT and after == LETTER)
    return bool(before == DIGIT and after == DIGIT and code in (_DOT, _COMMA, _SLASH))


@helper
def _line_break_end(codes: Ints, i: int) -> int:
    """Return where the </?br ?/?> that starts at `i` ends, or 0."""
    i += 2 if codes[i + 1] == _SLASH else 1
    if codes[i] != _B or codes[i + 1] != _R:
        return 0
    i += 3 if codes[i + 2] == _BLANK else 2
    i += 1 if codes[i] == _SLASH else 0
    return i + 1 if codes[i] == _MORE else 0


@helper
def _emoticon_end(codes: Ints, kinds: Ints, i: int) -> int:
    """Return where the emoticon that starts at `i` ends, or 0, by (2)."""
    first, second = codes[i], codes[i + 1]
    if first in _EYES:
        last = i + 2 if second in _NOSES else i + 1
        matches = codes[last] in _MOUTHS and codes[last + 1] != _SLASH  # Not the :// of an address.
    elif first == _LESS:
        last = i + 2 if second == _SLASH else i + 1
        matches = codes[last] == _THREE
    else:
        last = i + 2
        matches = first in _SQUINTS and second == _LOW_LINE and codes[last] == first
    return last + 1 if matches and not LETTER <= kinds[codes[last + 1]] <= MARK else 0


@helper
def _symbol_end(codes: Ints, kinds: Ints, i: int) -> int:
    """Return where the token that starts at `i` ends, by (5)."""
    i += 2 if kinds[codes[i]] == FLAG and kinds[codes[i + 1]] == FLAG else 1
    while kinds[codes[i]] == MARK or (codes[i - 1] == _JOINER and kinds[codes[i]] == SYMBOL):
        i += 1
    return i
