"""Blocks to markdown that GitHub and pandoc read alike."""

import re
from collections.abc import Iterable, Sequence

from markdown_it import MarkdownIt

from sentikit._support.display import TextTable, visible
from sentikit.pages.blocks import (
    Block,
    Bullets,
    Command,
    Figure,
    Formula,
    Heading,
    Markdown,
    Quote,
    Table,
    Text,
    numbered,
)

# For what an author writes. HTML in it stays text, and a link cannot run a script.
PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])

_CODE = re.compile(r"(`sentikit [a-z]+`|(?<!\S)--[a-z][a-z-]+(?![^\s.,;:]))")
_MARKUP = re.compile(
    r"""[\\`*\[\]<>|$~^&#@{}]
    | (?<![^\W_])_ | _(?![^\W_])       # Inside a word, an underscore is only itself.
    | -(?=-) | \.(?=\.\.)              # pandoc would make a dash or an ellipsis.
    | :(?=//|[\w+-]+:) | (?<=www)\.    # GitHub would make a link or an emoji.
    """,
    re.VERBOSE,
)
# What would open a list, a caption or a title.
_OPENER = re.compile(r"^(\w+(?=[.)](?: |$))|[Tt]able(?=:)|(?=[-+:%=(]))(.)")
_WIDEST = 44


def escape(text: str) -> str:
    r"""Keep `text` as text. The names of our options and commands are set as code.

    >>> print(escape("<b>|min_df|*, try --tune"))
    \<b\>\|min_df\|\*, try `--tune`
    """
    parts = _CODE.split(visible(text))
    for place in range(len(parts)):
        if place % 2:
            parts[place] = f"`{parts[place].strip('`')}`"
        else:  # GitHub finds its maths after it has dropped the backslashes, but not across tags.
            parts[place] = _MARKUP.sub(r"\\\g<0>", parts[place]).replace(r"\$", r"<span>\$</span>")
    return "".join(parts)


def page(title: str, author: str, blocks: Iterable[Block]) -> str:
    """Write the title, the author and the blocks."""
    opening: list[Block] = [Heading(title, 1), *([Text(author)] if author else [])]
    return "\n\n".join(_block(*each) for each in numbered([*opening, *blocks])) + "\n"


def _block(block: Block, number: int) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {escape(text)}"
        case Text():
            return _paragraph(block)
        case Markdown(source):
            return source
        case Bullets(items):
            return "\n".join(f"- {_paragraph(item)}" for item in items)
        case Quote(text, source):
            lines = [_paragraph(Text(text)), *([f"— {escape(source)}"] if source else [])]
            return "\n>\n".join(f"> {line}" for line in lines)
        case Formula(latex):
            return f"$$\n{latex}\n$$"
        case Command(line):
            return f"```sh\n{visible(line)}\n```"
        case Table(name, caption, table, shown):
            link = f"[tables/{name}.csv](tables/{name}.csv)"
            cut = f" All {len(table.rows):,} rows are in {link}." if table.rows[shown:] else ""
            return f"**Table {number}.** {escape(caption)}{cut}\n\n{_table(table, shown)}"
        case Figure(name, caption, alt, panels):
            caption = escape(caption + panels.lettering.key())
            return f"![{escape(alt)}](figures/{name}.png)\\\n**Figure {number}.** {caption}"


def _paragraph(paragraph: Text) -> str:
    lead, text = escape(paragraph.lead).strip(), escape(paragraph.text).strip()
    return f"**{lead}** {text}".rstrip() if lead else _OPENER.sub(r"\1\\\2", text)


def _table(table: TextTable, shown: int) -> str:
    columns = []
    for side, *cells in zip(table.align, table.header, *table.rows[:shown], strict=True):
        rule = "-" * (_need(cells) - 1) + (":" if side == "r" else "-")
        header, *rows = map(escape, cells)
        width = min(max(map(len, [header, rule, *rows])), _WIDEST)
        pad = str.rjust if side == "r" else str.ljust
        columns.append([pad(cell, width) for cell in (header, rule, *rows)])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))


def _need(cells: Sequence[str]) -> int:
    """Count a column's dashes, by which pandoc shares out a page: at least its longest word."""
    words = [len(word) for cell in cells for word in cell.split()]
    return min(max([1, *words, *(len(cell) // 2 for cell in cells[1:])]) + 2, _WIDEST)
