"""Blocks to markdown that GitHub and pandoc read alike."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from sentikit._escape import visible
from sentikit._tables import Table
from sentikit.report.blocks import Block, Bullets, Chart, Command, Heading, Listing, Text

_CODE = re.compile(r"(`sentikit [a-z]+`|(?<!\S)--[a-z][a-z-]+(?![^\s.,;:]))")
_MARKUP = re.compile(
    r"""[\\`*\[\]<>|$~^&#@{}]
    | (?<![^\W_])_ | _(?![^\W_])       # Inside a word, an underscore is only itself.
    | -(?=-) | \.(?=\.\.)              # pandoc would make a dash or an ellipsis.
    | :(?=//|[\w+-]+:) | (?<=www)\.    # GitHub would make a link or an emoji.
    """,
    re.VERBOSE,
)
_OPENER = re.compile(r"^(\w*)([-+:%=.()])(?<!\w[-+%=(])")  # Of a list, a caption or a title.
_WIDEST_COLUMN = 40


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


def page(blocks: Iterable[Block]) -> str:
    """Write the blocks, numbering the tables and the figures."""
    seen: Counter[type] = Counter()
    written = []
    for block in blocks:
        seen[type(block)] += 1
        written.append(_block(block, seen[type(block)]))
    return "\n\n".join(written) + "\n"


def _block(block: Block, number: int) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {escape(text)}"
        case Text():
            return _paragraph(block)
        case Bullets(items):
            return "\n".join(f"- {_paragraph(item)}" for item in items)
        case Command(line):
            return f"```sh\n{visible(line)}\n```"
        case Listing(name, caption, table, shown):
            link = f"[tables/{name}.csv](tables/{name}.csv)"
            cut = f" All {len(table.rows):,} rows are in {link}." * (len(table.rows) > shown)
            return f"**Table {number}.** {escape(caption)}{cut}\n\n{_table(table, shown)}"
        case Chart(name, caption, sheet):
            caption = escape(caption + sheet.lettering.key())
            return f"![{name}](figures/{name}.png)\\\n**Figure {number}.** {caption}"


def _paragraph(paragraph: Text) -> str:
    lead, text = escape(paragraph.lead).strip(), escape(paragraph.text).strip()
    return f"**{lead}** {text}".rstrip() if lead else _OPENER.sub(r"\1\\\2", text)


def _table(table: Table, shown: int) -> str:
    """pandoc shares out a wide table's width by the dashes, so they follow the cells' lengths."""
    plain = [table.header, *table.rows[:shown]]
    header, *rows = ([escape(cell) for cell in row] for row in plain)
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) + 2 for column in zip(*plain, strict=True)]
    sides = list(zip(widths, table.align, strict=True))

    def line(cells: Sequence[str]) -> str:
        padded = (
            cell.rjust(width) if side == "r" else cell.ljust(width)
            for cell, (width, side) in zip(cells, sides, strict=True)
        )
        return f"| {' | '.join(padded)} |"

    rule = [":".rjust(width, "-") if side == "r" else "-" * width for width, side in sides]
    return "\n".join(map(line, [header, rule, *rows]))
