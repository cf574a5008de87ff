"""Add sheets and cells to an existing workbook.

A workbook library would rebuild every part, and lose charts and formulas' saved values. So
XlsxWriter writes what is new in a workbook of its own, and we move that XML across.
"""

import io
import posixpath
import re
import shutil
import zipfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import IO
from xml.dom.minidom import Element

from python_calamine import CalamineWorkbook

from sentikit._support.files import replacing
from sentikit._support.progress import tell
from sentikit.data.formats.xlsx_package import MARK, Package, find_all, links_part, parse, part_key
from sentikit.output.new_workbook import Sheet, new_workbook
from sentikit.output.own_columns import fingerprint

_TYPES = "[Content_Types].xml"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
_TITLE_CHARACTERS = 31
_NOT_IN_TITLES = re.compile(r"[\x00-\x1f\\/?*:\[\]]|^'|'$")
_STYLE = re.compile(rb'(<c r="\w+" s=")(\d+)')
# Parts that an edited .xlsx file cannot hold, by a word in their names.
_DROPPED = {"vbaProject": "macros", "_xmlsignatures": "digital signature"}


class EditedWorkbook(Package):
    """A copy of the xlsx file whose `contents` are given. Any edit below a `root` is saved."""

    def __init__(self, contents: bytes) -> None:
        super().__init__(contents)
        self._contents, self._book = contents, self.root(self.main)
        self.written: dict[str, Iterable[bytes]] = {}  # The pieces of each part that is replaced.
        # The start of each link's type. It differs in a "Strict Open XML" workbook.
        types = (link.getAttribute("Type") for link in self.links(self.main))
        self._link_space = next(t for t in types if t.endswith("/worksheet")).rpartition("/")[0]

    def open(self, part: str) -> IO[bytes]:
        """Open a part as it is stored."""
        return self._archive.open(self._members[part])

    def add_sheet(self, sheet: Sheet) -> str:
        """Add a last sheet, or replace ours of an earlier run if it is unedited. Give its title."""
        parts = self.sheets()
        title = free_title(sheet.title, [t for t in parts if not self._may_replace(t, sheet.title)])
        xml, contents = self.render(sheet)
        names = (f"xl/worksheets/sheet{number}.xml" for number in count(1))
        part = parts.get(title) or next(name for name in names if name not in self)
        self.written[part] = [xml]
        if title in parts:
            self.recalculate()
        else:
            listing = find_all(self._book, "sheets")[0]
            ids = [int(each.getAttribute("sheetId")) for each in find_all(listing, "sheet")]
            entry = append(listing, "sheet", name=title, sheetId=max(ids) + 1)
            entry.setAttribute("xmlns:r", self._link_space)
            entry.setAttribute("r:id", self._add_part(part, "worksheet"))
        self.mark([_sheet_fingerprint(contents, "New")], title)
        return title

    def mark(self, fingerprints: Iterable[str], title: str = "") -> None:
        """Record what we wrote: the sheet called `title`, or else our columns."""
        if not find_all(self._book, "definedNames"):
            before = ("sheets", "functionGroups", "externalReferences")  # The standard's order.
            last = [found for tag in before for found in find_all(self._book, tag)][-1]
            self._book.replaceChild(names := append(self._book, "definedNames"), last)
            self._book.insertBefore(last, names)
        names = find_all(self._book, "definedNames")[0]
        if earlier := self.marks().get(title):
            names.removeChild(earlier)
        scope = {"localSheetId": list(self.sheets()).index(title)} if title else {}
        name = append(names, "definedName", name=MARK, hidden=1, **scope)
        assert name.ownerDocument is not None
        name.appendChild(name.ownerDocument.createTextNode(f'"{" ".join(fingerprints)}"'))

    def recalculate(self) -> None:
        """Have the user's formulas worked out again on opening, since cells have been replaced."""
        self._remove_parts("calcChain")
        for settings in find_all(self._book, "calcPr"):
            settings.setAttribute("calcId", "0")  # As if last calculated by an older Excel.

    def save(self, path: Path) -> None:
        """Write the file, whole or not at all, and note what it could not hold."""
        dropped = [what for word, what in _DROPPED.items() if self._remove_parts(word)]
        self._set_type(self.main, "sheet.main")  # It may have been a template.
        with (
            replacing(path) as temporary,
            zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            for part, member in self._members.items():
                with archive.open(member.filename.replace("\\", "/"), "w") as file:
                    if part in self._roots:
                        file.write(as_xml(self._roots[part]))
                    elif part in self.written:
                        file.writelines(self.written[part])
                    else:
                        with self.open(part) as source:
                            shutil.copyfileobj(source, file)
        tell(f"{path} does not keep the input's {what}." for what in dropped)

    def render(self, sheet: Sheet) -> tuple[bytes, bytes]:
        """Return the XML of `sheet` in this workbook's styles, and the file that it was made in."""
        settings = find_all(self._book, "workbookPr")
        from_1904 = any(each.getAttribute("date1904") in ("1", "true") for each in settings)
        # An empty sheet goes first, so that ours is not marked as selected.
        sheets = [Sheet("Empty", []), replace(sheet, title="New")]
        source = Package(contents := new_workbook(sheets, from_1904=from_1904))
        own, ours = (str(e.namespaceURI).encode() for e in (self._book, source.root(source.main)))
        (styles,) = source.linked(source.main, "styles").values()
        if not self.linked(self.main, "styles"):
            self._add_part("xl/styles.xml", "styles")
            self._roots["xl/styles.xml"] = parse(source.read(styles).replace(ours, own))
        numbers = list(self._copy_styles(source.root(styles)))
        xml = source.read(source.sheets()["New"]).replace(ours, own, 1)
        return _STYLE.sub(lambda cell: b"%b%d" % (cell[1], numbers[int(cell[2])]), xml), contents

    def _may_replace(self, title: str, wanted: str) -> bool:
        """Whether a sheet is ours of an earlier run, with no new value, formula, chart or note."""
        if not re.fullmatch(rf"{re.escape(wanted)}( \d+)?", title):
            return False
        part = self.sheets()[title]
        kinds = " ".join(link.getAttribute("Type") for link in self.links(part))
        return (
            title in self.marks()
            and part not in self.written
            and not re.search("drawing|comments|[tT]able|hyperlink", kinds)
            and not re.search(rb"<(\w+:)?f[ >]", self.read(part))
            and _sheet_fingerprint(self._contents, title) in self.fingerprints(title)
        )

    def _add_part(self, part: str, kind: str) -> str:
        """Add a part, and a link to it from the main part. Return the link's id."""
        self._members[part] = zipfile.ZipInfo(part)
        self._set_type(part, kind)
        taken = {link.getAttribute("Id") for link in self.links(self.main)}
        id = next(f"rId{n}" for n in range(1, len(taken) + 2) if f"rId{n}" not in taken)
        target = posixpath.relpath(f"/{part}", f"/{posixpath.dirname(self.main)}")
        links = self.root(links_part(self.main))
        append(links, "Relationship", Id=id, Type=f"{self._link_space}/{kind}", Target=target)
        return id

    def _set_type(self, part: str, kind: str) -> None:
        """Set a part's content type."""
        types = self.root(_TYPES)
        entries = (e for e in find_all(types, "*") if part_key(e.getAttribute("PartName")) == part)
        entry = next(entries, None) or append(types, "Override", PartName=f"/{part}")
        entry.setAttribute("ContentType", _TYPE.format(kind))

    def _remove_parts(self, word: str) -> bool:
        """Remove the parts whose names contain `word`. Return whether there were any."""
        found = [part for part in self._members if word.lower() in part]
        for part in found:
            del self._members[part]
        if not found:
            return False
        for listing in (_TYPES, links_part(self.main), links_part("")):
            for entry in find_all(root := self.root(listing), "*"):
                if word in entry.toxml():
                    root.removeChild(entry)
        return True

    def _copy_styles(self, source: Element) -> Iterator[int]:
        """Yield this workbook's number for each cell style of `source`, in its own font."""
        (part,) = self.linked(self.main, "styles").values()
        fonts = _style_list(self.root(part), "fonts", "font")
        styles = _style_list(self.root(part), "cellXfs", "xf")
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


def as_xml(root: Element) -> bytes:
    """Return the whole document that `root` is in."""
    assert root.ownerDocument is not None
    return root.ownerDocument.toxml("utf-8")


def append(parent: Element, tag: str, **attributes: object) -> Element:
    """Give `parent` a last child, in its own namespace, and keep its count of children true."""
    assert parent.ownerDocument is not None
    name = f"{parent.prefix}:{tag}" if parent.prefix else tag
    child = parent.ownerDocument.createElementNS(parent.namespaceURI, name)
    for key, value in attributes.items():
        child.setAttribute(key, str(value))
    parent.appendChild(child)
    if parent.hasAttribute("count"):
        parent.setAttribute("count", str(len(find_all(parent, tag))))
    return child


def _sheet_fingerprint(contents: bytes, title: str) -> str:
    book = CalamineWorkbook.from_filelike(io.BytesIO(contents))
    sheet = book.get_sheet_by_name(title, load_merged_cells=False)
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
