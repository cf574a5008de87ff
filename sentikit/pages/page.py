"""Write a page of blocks as report.md and report.html, with its figures and tables as files."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markupsafe import Markup

from sentikit._support.display import visible
from sentikit._support.report_folder import write_folder
from sentikit.pages import markdown, table_files
from sentikit.pages.blocks import Block, Blocks, Figure, Table, numbered
from sentikit.pages.panels import house_style


def write_page(
    folder: Path,
    title: str,
    blocks: Blocks,
    *,
    author: str = "",
    files: Mapping[str, bytes],
    compact: bool = False,
) -> Path:
    """Write the page, and any other `files`, to `folder`. Return the path of report.md.

    `blocks` is a generator, so that its figures are drawn here, in our style. A `compact` page
    prints in smaller type. report.html needs no other file, no script and no network.
    """
    written = dict(files)
    with house_style():
        page = list(blocks)
        for block in page:
            if isinstance(block, Figure):
                for kind, content in block.panels.files().items():
                    written[f"figures/{block.name}.{kind}"] = content
            elif isinstance(block, Table):
                written[f"tables/{block.name}.csv"] = table_files.as_csv(block.cells)
                written[f"tables/{block.name}.tex"] = table_files.as_latex(block.cells)
    written["report.md"] = markdown.page(title, author, page).encode()
    written["report.html"] = _html(title, author, page, written, compact).encode()
    write_folder(folder, written)
    return folder / "report.md"


def _html(
    title: str, author: str, blocks: Sequence[Block], files: Mapping[str, bytes], compact: bool
) -> str:
    environment = Environment(
        loader=PackageLoader("sentikit.pages", "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else visible(str(value)),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("page.html").render(
        title=title,
        author=author,
        compact=compact,
        blocks=[(type(block).__name__, block, number) for block, number in numbered(blocks)],
        image=lambda name: Markup(b64encode(files[f"figures/{name}.png"]).decode()),
        mathml=lambda latex: Markup(convert(latex)),
        rendered=lambda source: Markup(markdown.PARSER.render(source)),
    )
