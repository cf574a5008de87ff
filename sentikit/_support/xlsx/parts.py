"""The XML parts of a workbook, and the links between them."""

import io
import posixpath
import zipfile
from pathlib import Path
from urllib.parse import unquote
from xml.dom.minidom import Document, Element, parseString

_SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_STRICT_LINKS = "http://purl.oclc.org/ooxml/officeDocument/relationships"
BOOK = "xl/workbook.xml"
_TYPES = "[Content_Types].xml"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
_NO_LINKS = f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"/>'
_NO_SHEETS = "<bookViews><workbookView/></bookViews><sheets/>"
_NO_TYPES = (
    f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
    'ContentType="application/vnd.openxmlformats-package.relationships+xml"/></Types>'
)


class Package:
    """The parts by name. Edits to a part's `root` are saved."""

    def __init__(self, contents: bytes | None = None) -> None:
        self._parts: dict[str, bytes | Document] = {}
        if contents is None:
            self.write(_TYPES, _NO_TYPES)
            book = f'<workbook xmlns="{MAIN}">{_NO_SHEETS}</workbook>'
            self.add(BOOK, book, "officeDocument", owner="")
        else:
            with zipfile.ZipFile(io.BytesIO(contents)) as archive:
                self._parts = {name: archive.read(name) for name in archive.namelist()}
        self._declare(BOOK, "sheet.main")  # It may have been a template, or have had macros.

    def __contains__(self, name: str) -> bool:
        return self._stored(name) in self._parts

    @property
    def link_namespace(self) -> str:
        """A workbook that was saved as "Strict Open XML" has other namespaces."""
        return _LINKS if self.root(BOOK).namespaceURI == MAIN else _STRICT_LINKS

    def read(self, name: str) -> bytes:
        """Return a part as it would be saved."""
        part = self._parts[self._stored(name)]
        return part if isinstance(part, bytes) else part.toxml("utf-8")

    def write(self, name: str, xml: str) -> None:
        """Replace a part."""
        self._parts[self._stored(name)] = xml.encode()

    def root(self, name: str) -> Element:
        """Return a part's top element. Unlike ElementTree, minidom keeps namespace prefixes."""
        part = self._parts[name := self._stored(name)]
        self._parts[name] = document = _parse(part) if isinstance(part, bytes) else part
        assert document.documentElement is not None
        return document.documentElement

    def linked(self, owner: str, kind: str) -> dict[str, str]:
        """Return the parts of one `kind` that `owner` links to, by the link's id."""
        folder = f"/{posixpath.dirname(owner)}"
        return {
            link.getAttribute("Id"): posixpath.normpath(
                posixpath.join(folder, unquote(link.getAttribute("Target")))
            ).lstrip("/")
            for link in find_all(self._links(owner), "Relationship")
            if link.getAttribute("Type").endswith(f"/{kind}")
        }

    def add(self, name: str, xml: str, kind: str, owner: str = BOOK) -> str:
        """Add a part and a link to it. Return the link's id."""
        self.write(name, xml)
        self._declare(name, kind)
        links = self._links(owner)
        taken = {link.getAttribute("Id") for link in find_all(links, "Relationship")}
        id = next(f"rId{n}" for n in range(1, len(taken) + 2) if f"rId{n}" not in taken)
        target = posixpath.relpath(f"/{name}", f"/{posixpath.dirname(owner)}")
        append(links, "Relationship", Id=id, Type=f"{self.link_namespace}/{kind}", Target=target)
        return id

    def remove(self, word: str) -> bool:
        """Remove the parts whose names contain `word`. Return whether there were any."""
        found = [name for name in self._parts if word in name]
        for name in found:
            del self._parts[name]
        for root in (self.root(_TYPES), self._links(BOOK), self._links("")) if found else ():
            for entry in find_all(root, "*"):
                if word in entry.toxml():
                    root.removeChild(entry)
        return bool(found)

    def save(self, path: Path) -> None:
        """Write the zip file. Its dates are fixed, so the same workbook gives the same bytes."""
        with zipfile.ZipFile(path, "w") as archive:
            for name in self._parts:
                archive.writestr(zipfile.ZipInfo(name), self.read(name), zipfile.ZIP_DEFLATED, 3)

    def _stored(self, name: str) -> str:
        """Some programs differ from their own links in case or in slashes."""
        same = (own for own in self._parts if own.lower().replace("\\", "/") == name.lower())
        return name if name in self._parts else next(same, name)

    def _links(self, owner: str) -> Element:
        folder, file = posixpath.split(owner)
        if (name := posixpath.join(folder, "_rels", f"{file}.rels")) not in self:
            self.write(name, _NO_LINKS)
        return self.root(name)

    def _declare(self, name: str, kind: str) -> None:
        types = self.root(_TYPES)
        entries = (e for e in find_all(types, "*") if e.getAttribute("PartName") == f"/{name}")
        entry = next(entries, None) or append(types, "Override", PartName=f"/{name}")
        entry.setAttribute("ContentType", _TYPE.format(kind))


def _parse(xml: bytes) -> Document:
    """Put line breaks in attributes into Excel's own form: minidom would write them as spaces."""
    document = parseString(xml)
    for element in document.getElementsByTagName("*") if b"&#" in xml else ():
        for name, value in element.attributes.items():
            element.setAttribute(name, value.replace("\n", "_x000a_"))
    return document


def find_all(parent: Element, tag: str) -> list[Element]:
    """Return the elements below `parent` that are called `tag`, in any namespace."""
    return list(parent.getElementsByTagNameNS("*", tag))


def append(parent: Element, tag: str, **attributes: object) -> Element:
    """Give `parent` a last child, in its own namespace."""
    assert parent.ownerDocument is not None
    name = f"{parent.prefix}:{tag}" if parent.prefix else tag
    child = parent.ownerDocument.createElementNS(parent.namespaceURI, name)
    for key, value in attributes.items():
        child.setAttribute(key, str(value))
    return parent.appendChild(child)
