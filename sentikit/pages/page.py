"""Write a page of blocks as report.md and report.html, with its figures and tables as files."""

from collections.abc import Mapping
from pathlib import Path

from sentikit._support.display import TextTable
from sentikit._support.escape import visible
from sentikit._support.report_folder import write_folder
from sentikit.output.text_rows import csv_file
from sentikit.pages import html, latex, markdown
from sentikit.pages.blocks import Blocks, Figure, Table, with_references
from sentikit.pages.panels import house_style


def write_page(
    folder: Path,
    title: str,
    blocks: Blocks,
    *,
    author: str = "",
    files: Mapping[str, bytes] | None = None,
) -> Path:
    """Write the page, and any other `files`, to `folder`. Return the path of report.md.

    `blocks` is a generator, so that its figures are drawn here, in our style.
    """
    written = dict(files or {})
    with house_style():
        page = list(with_references(list(blocks)))
        for block in page:
            if isinstance(block, Figure):
                for kind, content in block.panels.files().items():
                    written[f"figures/{block.name}.{kind}"] = content
            elif isinstance(block, Table):
                written[f"tables/{block.name}.csv"] = _table_csv(block.cells)
                written[f"tables/{block.name}.tex"] = latex.tabular(block.cells).encode()
    written["report.md"] = markdown.page(title, author, page).encode()
    written["report.html"] = html.page(title, author, page, written).encode()
    write_folder(folder, written)
    return folder / "report.md"


def _table_csv(table: TextTable) -> bytes:
    """Write the header as a row, since two columns may share a name."""
    columns = enumerate(zip(table.header, *table.rows, strict=True))
    return csv_file([{str(j): list(map(visible, cells)) for j, cells in columns}], header=False)
