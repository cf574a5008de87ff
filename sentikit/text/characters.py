"""Classify characters for the token rule: letters, digits, marks, symbols and so on."""

import unicodedata

import numpy as np

from sentikit._support.types import Ints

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


def kind_of(character: str) -> int:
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


# Classifying all of Unicode would take a second, so the tables fill as characters turn up.
_KINDS = np.full(0x110000, _UNSEEN, np.uint8)
_SPACE_OR_LETTER = np.full(0x110000, _UNSEEN, np.uint8)


def kinds_table(codes: Ints, *, spaces_only: bool) -> Ints:
    """Return a table from code point to kind that covers `codes`.

    With `spaces_only`, whatever `str.split` does not split at is a letter.
    """
    table = _SPACE_OR_LETTER if spaces_only else _KINDS
    candidates = np.concatenate([np.arange(128, dtype=np.uint32), codes[codes > 127]])
    for code in set(candidates[table[candidates] == _UNSEEN].tolist()):
        if spaces_only:
            table[code] = SPACE if chr(code).isspace() else LETTER
        else:
            table[code] = kind_of(chr(code))
    return table
