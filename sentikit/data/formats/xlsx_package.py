"""The parts of an xlsx file, which is a zip file of XML documents that link to each other.

Rows and columns count from 1.
"""

import io
import posixpath
import re
import shutil
import zipfile
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote
from xml.dom.minidom import Element, parseString

MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384  # Excel's limits.
MARK = "_sentikit"  # A hidden defined name, which spreadsheets keep when they save.


class Package:
    """The parts by name. Some programs differ from their own links in case and slashes."""

    def __init__(self, contents: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(contents))
        self._members = {part_key(member.filename): member for member in self._archive.infolist()}
        self._roots: dict[str, Element] = {}
        self.main = next(iter(self.linked("", "officeDocument").values()), "xl/workbook.xml")

    def __contains__(self, part: str) -> bool:
        return part_key(part) in self._members

    def read(self, part: str) -> bytes:
        """Return a part as it is stored, or nothing if it is missing."""
        if (member := self._members.get(part_key(part))) is None:
            return b""
        whole = io.BytesIO(bytes(member.file_size))  # Letting it grow would take twice the memory.
        with self._archive.open(member) as stream:
            shutil.copyfileobj(stream, whole)
        whole.truncate()
        return whole.getvalue()

    def root(self, part: str) -> Element:
        """Return a part's top element. Unlike ElementTree, minidom keeps namespace prefixes."""
        if (key := part_key(part)) not in self._roots:
            self._roots[key] = parse(self.read(part))
        return self._roots[key]

    def links(self, owner: str) -> list[Element]:
        """Return the links from the part `owner`, or with "", those of the whole file."""
        listing = links_part(owner)
        return find_all(self.root(listing), "Relationship") if listing in self else []

    def linked(self, owner: str, kind: str) -> dict[str, str]:
        """Return the parts of one `kind` that `owner` links to, by the link's id."""
        found = {}
        for link in self.links(owner):
            if link.getAttribute("Type").endswith(kind):
                target = unquote(link.getAttribute("Target")).replace("\\", "/")
                # Some programs write a path from the top without its first slash.
                folder = "" if target in self else posixpath.dirname(owner)
                found[link.getAttribute("Id")] = part_key(posixpath.join(folder, target))
        return found

    def sheets(self) -> dict[str, str]:
        """Return each sheet's part by its title, in order. An ods or xlsb file gives none."""
        if self.main not in self or self.main.endswith(".bin"):
            return {}
        parts, found = self.linked(self.main, "sheet"), {}
        for sheet in find_all(find_all(self.root(self.main), "sheets")[0], "sheet"):
            ids = (id for key, id in sheet.attributes.items() if key.endswith(":id"))
            found[sheet.getAttribute("name")] = parts.get(next(ids), "")
        return found

    def marks(self) -> dict[str, Element]:
        """Return our mark on each sheet that we added, by title. That of our columns is at ""."""
        titles = {str(position): title for position, title in enumerate(self.sheets())}
        return {
            titles.get(name.getAttribute("localSheetId"), ""): name
            for name in find_all(self.root(self.main), "definedName")
            if name.getAttribute("name") == MARK
        }

    def fingerprints(self, title: str = "") -> list[str]:
        """Return the words in one of `marks`: checksums, and the name of our label column."""
        mark = self.marks().get(title)
        text = mark.firstChild.nodeValue if mark and mark.firstChild else ""
        return re.findall(r"\w+", text or "")


class Area(NamedTuple):
    """A rectangle of cells."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, cells: str | Element) -> "Area":
        """Read a range, or the one that an element refers to.

        >>> Area.of("B3:$D$9")
        Area(top=3, left=2, bottom=9, right=4)
        """
        text = cells if isinstance(cells, str) else cells.getAttribute("ref")
        corners = re.findall(rb"([A-Za-z]+)\$?(\d*)", text.encode()) or [(b"A", b"0")]
        (left, top), (right, bottom) = corners[0], corners[-1]
        return cls(
            int(top or 1), column_number(left), int(bottom or MOST_ROWS), column_number(right)
        )

    def shared_rows(self, other: "Area") -> int:
        """Count the rows that both areas reach."""
        return max(min(self.bottom, other.bottom) - max(self.top, other.top) + 1, 0)


@cache
def column_number(letters: bytes) -> int:
    """Return the position of the column with these letters.

    >>> column_number(b"AB")
    28
    """
    return sum((code - ord("@")) * 26**place for place, code in enumerate(letters.upper()[::-1]))


def part_key(name: str) -> str:
    """Give one spelling to all the ways of writing a part's name."""
    return posixpath.normpath(name.replace("\\", "/").lower()).lstrip("/")


def links_part(owner: str) -> str:
    """Name the part that lists the links of `owner`."""
    folder, file = posixpath.split(owner)
    return posixpath.join(folder, "_rels", f"{file}.rels")


def parse(xml: bytes) -> Element:
    """Put line breaks in attributes into Excel's own form: minidom would write them as spaces."""
    document = parseString(xml)
    for element in document.getElementsByTagName("*") if b"&#" in xml else ():
        for name, value in element.attributes.items():
            element.setAttribute(name, value.replace("\n", "_x000a_"))
    assert document.documentElement is not None
    return document.documentElement


def find_all(parent: Element, tag: str) -> list[Element]:
    """Return the elements below `parent` that are called `tag`, in any namespace."""
    return list(parent.getElementsByTagNameNS("*", tag))
