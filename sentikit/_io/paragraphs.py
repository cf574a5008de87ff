"""Show a result that is made of both sentences and tables."""

from collections.abc import Iterator
from html import escape
from typing import TypeAlias

from sentikit._io.escape import visible
from sentikit._io.tables import TextTable, wrapped

Paragraph: TypeAlias = list[str] | TextTable  # Lines of text, or a table.


class ShownAsParagraphs:
    """A result that prints as its `_paragraphs`, in a terminal and in a notebook."""

    def _paragraphs(self) -> Iterator[Paragraph]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n\n".join(_as_text(each) for each in self._paragraphs() if each)

    def _repr_html_(self) -> str:
        return "".join(_as_html(each) for each in self._paragraphs() if each)


def _as_text(paragraph: Paragraph) -> str:
    if isinstance(paragraph, TextTable):
        return paragraph.text()
    return "\n".join(wrapped(line, "  ") for line in paragraph)


def _as_html(paragraph: Paragraph) -> str:
    if isinstance(paragraph, TextTable):
        return paragraph.html()
    lines = "<br>".join(escape(visible(line)) for line in paragraph)
    return f'<p class="tex2jax_ignore mathjax_ignore">{lines}</p>'
