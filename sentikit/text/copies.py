"""Recognise copies of a text, whatever their case, spacing, punctuation and HTML entities.

Model files hold these hashes, so changing `_bare` needs a new file format.
"""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from html import unescape

import numpy as np

from sentikit._support.types import Array, Ints

_FEWEST_WORDS = 5
_READ, _START, _LONGEST_ENTITY = 120, 40, 35  # In characters.
_ASCII_MARKS = (string.punctuation + string.whitespace).encode()
_OTHER_MARKS = re.compile(  # The other spaces, and some punctuation.
    "[\x1c-\x1f\x85\xa0\xa1\xab\xbb\xbf\u1680\u2000-\u206f\u3000-\u3002\ufeff]"
)
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{2}")  # About a word of Thai, Chinese or kana.


def text_hashes(texts: Sequence[str]) -> Ints:
    """Return a 64-bit hash of each text, which its copies share."""
    digests = (blake2b(_bare(text), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8").astype(np.uint64)


def is_distinctive(text: str) -> bool:
    """Whether `text` has five words or more. Different people write the same shorter text."""
    if len(text.split(maxsplit=_FEWEST_WORDS)) >= _FEWEST_WORDS:
        return True
    return not text.isascii() and len(_UNSPACED.findall(text)) >= _FEWEST_WORDS


def distinctive(texts: Sequence[str]) -> Array:
    """Say of each text whether it `is_distinctive`."""
    return np.fromiter(map(is_distinctive, texts), np.bool_, len(texts))


def first_copy(texts: Sequence[str]) -> Ints:
    """Return the place of each text's first copy. A short text is a copy only of itself.

    >>> first_copy(["Good", "It broke on day one.", "Good", "it broke on day one"]).tolist()
    [0, 1, 2, 1]
    """
    starts, first = list(map(_bare_start, texts)), np.arange(len(texts))
    sharing = Counter(starts)
    earliest: dict[bytes, int] = {}
    for row, start in enumerate(starts):
        if sharing[start] > 1 and is_distinctive(texts[row]):
            first[row] = earliest.setdefault(_bare(texts[row]), row)
    return first


def _bare_start(text: str) -> bytes:
    """Return the first bytes of `_bare(text)`. They tell most texts apart, at less cost."""
    start = _bare(text[:_READ])
    if len(text) > _READ and len(start) < _START + _LONGEST_ENTITY:  # The cut may have spoilt it.
        start = _bare(text)
    return start[:_START]


def _bare(text: str) -> bytes:
    text = unescape(text).replace("<br />", "")
    if not text.isascii():
        text = _OTHER_MARKS.sub("", unicodedata.normalize("NFKC", text))
    return text.casefold().encode(errors="replace").translate(None, _ASCII_MARKS)
