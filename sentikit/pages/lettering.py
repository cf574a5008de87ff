"""Fit users' names into a figure, whatever their length and script."""

import re
from functools import cache
from textwrap import wrap

from matplotlib import font_manager

from sentikit._support.display import visible

_MOST_LINES = 5
_OWN_FONT = "DejaVu Sans"  # It comes with matplotlib.
_WIDER_FONTS = (
    "Noto Sans CJK JP", "Noto Sans CJK SC", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS",
    "WenQuanYi Zen Hei", "Droid Sans Fallback",
)  # fmt: skip


@cache
def fonts() -> list[str]:
    """Name the fonts to draw with, of those on this machine."""
    regular = {font.name for font in font_manager.fontManager.ttflist if font.weight == 400}
    return [_OWN_FONT, *(name for name in _WIDER_FONTS if name in regular)]


class Lettering:
    """Gives a name that cannot be drawn whole a numbered stand-in, for the caption to explain."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def fit(self, name: str, length: int) -> str:
        """Return `name`, or a stand-in no wider than `length` letters."""
        text = visible(name)
        if not all(map(_drawable, text)):
            return self._number(name)
        if width(text) <= length:
            return text
        number = self._number(name)
        text = text[:length]
        while text and width(f"{text}… {number}") > length:
            text = text[:-1]
        return f"{text}… {number}"

    def wrap(self, name: str, length: int) -> str:
        """Return `name` whole, on a few lines; or if even they are too few, a stand-in."""
        own = lines(visible(name), length)
        whole = len(own) <= _MOST_LINES and all(map(_drawable, visible(name)))
        return "\n".join(own) if whole else self.fit(name, length)

    def fit_all(self, names: list[str], length: int) -> list[str]:
        """Fit each of `names`."""
        return [self.fit(name, length) for name in names]

    def key(self) -> str:
        """Return the sentence that explains the stand-ins, if there are any."""
        meanings = [f"({number}) {name}" for name, number in self._numbers.items()]
        return f" Names in full: {'; '.join(meanings)}." if meanings else ""

    def _number(self, name: str) -> str:
        return f"({self._numbers.setdefault(name, len(self._numbers) + 1)})"


def width(text: str) -> int:
    """Measure the longest line of `text` in letters. A CJK character is as wide as two."""
    return max(sum(2 if letter >= "\u2e80" else 1 for letter in line) for line in text.split("\n"))


def lines(name: str, length: int) -> list[str]:
    """Break a name into lines of `length` letters: before any brackets, then between words.

    >>> lines("Perceptron (RBF kernel, one-vs-one)", 20)
    ['Perceptron', '(RBF kernel,', 'one-vs-one)']
    """
    if width(name) <= length:
        return [name]
    characters = max(length * len(name) // width(name), 1)
    parts = re.split(r" (?=\(\D)", name, maxsplit=1)
    return [own for part in parts for own in wrap(part, characters, break_on_hyphens=False)]


@cache
def _drawable(character: str) -> bool:
    files = (font_manager.findfont(font_manager.FontProperties(family=[name])) for name in fonts())
    return any(font_manager.get_font(file).get_char_index(ord(character)) for file in files)
