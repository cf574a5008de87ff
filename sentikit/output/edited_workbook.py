"""Add sheets and cells to an existing workbook.

A workbook library would rebuild every part, and lose charts and formulas' saved values. So
XlsxWriter writes what is new in a workbook of its own, and we move that XML across.
"""

import io
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from xml.dom.minidom import Element

from python_calamine import CalamineWorkbook

from sentikit._support.files import replacing
from sentikit._support.progress import tell
from sentikit.output.earlier_runs import fingerprint
from sentikit.output.new_workbook import Sheet, new_workbook
from sentikit.output.xlsx_package import Package, append, find_all, links_part

_TITLE_CHARACTERS = 31
_NOT_IN_TITLES = re.compile(r"[\x00-\x1f\\/?*:\[\]]|^'|'$")
_STYLE = re.compile(rb'(<c r="\w+" s=")(\d+)')
_MARK = "_sentikit_"  # Starts a hidden name that ends in a fingerprint. Spreadsheets keep these.
# Parts that an edited .xlsx file cannot hold, by a word in their names.
_DROPPED = {"vbaProject": "macros", "_xmlsignatures": "digital signature"}


class EditedWorkbook:
    """A copy of the xlsx file whose `contents` are given."""

    def __init__(self, contents: bytes) -> None:
        self._contents, self._written = contents, set[str]()
        self.package = Package(contents)
        self._book = self.package.root(self.package.main)
        names = [each.getAttribute("name") for each in find_all(self._book, "definedName")]
        # The fingerprints of the columns and sheets that we wrote in earlier runs.
        self.marks = {name.removeprefix(_MARK) for name in names if name.startswith(_MARK)}

    def add_sheet(self, sheet: Sheet) -> str:
        """Add a last sheet, or replace ours of an earlier run if it is unedited. Give its title."""
        package, parts = self.package, self.package.sheets()
        theirs = [title for title in parts if not self._may_replace(title, sheet.title)]
        title = free_title(sheet.title, theirs)
        xml, contents = self._render(sheet)
        if title in parts:
            package.write(parts[title], xml)
            self.recalculate()
        else:
            names = (f"xl/worksheets/sheet{number}.xml" for number in count(1))
            link = package.add(next(n for n in names if n not in package), xml, "worksheet")
            listing = find_all(self._book, "sheets")[0]
            ids = [int(each.getAttribute("sheetId")) for each in find_all(listing, "sheet")]
            entry = append(listing, "sheet", name=title, sheetId=max(ids) + 1)
            entry.setAttribute("xmlns:r", package.link_namespace)
            entry.setAttribute("r:id", link)
        self._written.add(title)
        self.mark(_sheet_fingerprint(contents, "New"))
        return title

    def sheet_xml(self, sheet: Sheet) -> bytes:
        """Return the XML of `sheet`, in this workbook's styles, without adding it."""
        return self._render(sheet)[0]

    def mark(self, fingerprint: str) -> None:
        """Record that we wrote the column or sheet that has this fingerprint."""
        if not find_all(self._book, "definedNames"):
            before = ("sheets", "functionGroups", "externalReferences")  # The standard's order.
            last = [found for tag in before for found in find_all(self._book, tag)][-1]
            following = last.nextSibling
            self._book.insertBefore(append(self._book, "definedNames"), following)
        if fingerprint not in self.marks:
            self.marks.add(fingerprint)
            names = find_all(self._book, "definedNames")[0]
            name = append(names, "definedName", name=_MARK + fingerprint, hidden=1)
            assert name.ownerDocument is not None
            name.appendChild(name.ownerDocument.createTextNode("1"))

    def recalculate(self) -> None:
        """Have the user's formulas worked out again on opening, since cells have been replaced."""
        self.package.remove("calcChain")
        for settings in find_all(self._book, "calcPr"):
            settings.setAttribute("calcId", "0")  # As if last calculated by an older Excel.

    def save(self, path: Path) -> None:
        """Write the file, whole or not at all, and note what it could not hold."""
        dropped = [what for word, what in _DROPPED.items() if self.package.remove(word)]
        self.package.declare(self.package.main, "sheet.main")  # It may have been a template.
        with replacing(path) as temporary:
            self.package.save(temporary)
        tell(f"{path} does not keep the input's {what}." for what in dropped)

    def _may_replace(self, title: str, wanted: str) -> bool:
        return (
            title not in self._written
            and re.fullmatch(rf"{re.escape(wanted)}( \d+)?", title) is not None
            and not self._has_additions(self.package.sheets()[title])
            and _sheet_fingerprint(self._contents, title) in self.marks
        )

    def _has_additions(self, part: str) -> bool:
        """Whether a sheet has formulas, charts, comments or tables. We write none of those."""
        if not part:
            return True
        links = self.package.read(links_part(part)) if links_part(part) in self.package else b""
        has_formula = re.search(rb"<(\w+:)?f[ >]", self.package.read(part))
        return bool(has_formula or re.search(rb"drawing|comments|[tT]able|hyperlink", links))

    def _render(self, sheet: Sheet) -> tuple[bytes, bytes]:
        """Return the XML of `sheet` for this workbook, and the workbook that it was made in."""
        settings = find_all(self._book, "workbookPr")
        from_1904 = any(each.getAttribute("date1904") in ("1", "true") for each in settings)
        # An empty sheet goes first, so that ours is not marked as selected.
        sheets = [Sheet("Empty", []), replace(sheet, title="New")]
        source = Package(contents := new_workbook(sheets, from_1904=from_1904))
        own, ours = (str(e.namespaceURI).encode() for e in (self._book, source.root(source.main)))
        (styles,) = source.linked(source.main, "styles").values()
        if self.package.linked(self.package.main, "styles"):
            numbers = list(self._copy_styles(source.root(styles)))
        else:
            self.package.add("xl/styles.xml", source.read(styles).replace(ours, own), "styles")
            numbers = list(range(len(find_all(source.root(styles), "xf"))))
        xml = source.read(source.sheets()["New"]).replace(ours, own, 1)
        return _STYLE.sub(lambda cell: b"%b%d" % (cell[1], numbers[int(cell[2])]), xml), contents

    def _copy_styles(self, source: Element) -> Iterator[int]:
        """Yield this workbook's number for each cell style of `source`, in its own font."""
        (part,) = self.package.linked(self.package.main, "styles").values()
        fonts = _style_list(self.package.root(part), "fonts", "font")
        styles = _style_list(self.package.root(part), "cellXfs", "xf")
        yield 0
        for style in find_all(find_all(source, "cellXfs")[0], "xf")[1:]:
            font = 0
            if style.getAttribute("fontId") != "0":  # Our only other font is bold.
                append(bold := append(fonts, "font"), "b")
                for trait in find_all(find_all(fonts, "font")[0], "*"):
                    if trait.localName != "b":
                        append(bold, str(trait.localName), **dict(trait.attributes.items()))
                font = _number_of_last(fonts, "font")
            copy = append(styles, "xf", **dict(style.attributes.items()) | {"fontId": font})
            copy.removeAttribute("xfId")
            for alignment in find_all(style, "alignment"):
                append(copy, "alignment", **dict(alignment.attributes.items()))
            yield _number_of_last(styles, "xf")


def free_title(wanted: str, taken: Collection[str]) -> str:
    """Make a valid title for a sheet, with a number if it is `taken`."""
    endings = chain([""], (f" {number}" for number in count(2)))
    titles = (wanted[: _TITLE_CHARACTERS - len(ending)] + ending for ending in endings)
    allowed = (_NOT_IN_TITLES.sub("_", title) for title in titles)
    return next(title for title in allowed if title and title.lower() not in map(str.lower, taken))


def _sheet_fingerprint(contents: bytes, title: str) -> str:
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(contents)).get_sheet_by_name(title)
    return fingerprint(sheet.to_python())


def _style_list(styles: Element, tag: str, item: str) -> Element:
    """Return one of the style sheet's lists, whose first item is the default."""
    found = next(iter(find_all(styles, tag)), None) or append(styles, tag)
    if not find_all(found, item):
        append(found, item)
    return found


def _number_of_last(parent: Element, tag: str) -> int:
    """Return the position of the last item of a list, or drop it for an equal, earlier one."""
    items = find_all(parent, tag)
    number = [item.toxml() for item in items].index(items[-1].toxml())
    if number < len(items) - 1:
        parent.removeChild(items.pop())
        parent.setAttribute("count", str(len(items)))
    return number
