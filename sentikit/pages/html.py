"""Blocks to one HTML file that needs no other file, no script and no network."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from latex2mathml.converter import convert
from markupsafe import Markup

from sentikit._support.escape import visible
from sentikit.pages.blocks import Block, numbered


def page(title: str, author: str, blocks: Sequence[Block], files: Mapping[str, bytes]) -> str:
    """Fill in page.html, with the figures' images from `files`."""
    return _template().render(
        title=title,
        author=author,
        blocks=[(type(block).__name__, block, number) for block, number in numbered(blocks)],
        image=lambda name: Markup(b64encode(files[f"figures/{name}.png"]).decode()),
        mathml=lambda latex: Markup(convert(latex)),
    )


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("sentikit.pages", "."),
        autoescape=True,
        finalize=lambda value: value if isinstance(value, Markup) else visible(str(value)),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("page.html")
