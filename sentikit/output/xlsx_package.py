"""The parts of an xlsx file, which is a zip file of XML documents that link to each other."""

import io
import posixpath
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote
from xml.dom.minidom import Document, Element, parseString

_TYPES = "[Content_Types].xml"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"


class Package:
    """The parts by name. A part is unpacked only when needed, and edits to its `root` are saved."""

    def __init__(self, contents: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(contents))
        self._parts: dict[str, zipfile.ZipInfo | bytes | Document | Iterator[bytes]] = {
            member.filename.replace("\\", "/"): member for member in self._archive.infolist()
        }
        self.main = next(iter(self.linked("", "officeDocument").values()), "")

    def __contains__(self, name: str) -> bool:
        return self._stored(name) in self._parts

    @property
    def link_namespace(self) -> str:
        """The start of each link's type. It differs in a "Strict Open XML" workbook."""
        types = (link.getAttribute("Type") for link in self._links(""))
        return next(each for each in types if each.endswith("/officeDocument")).rpartition("/")[0]

    def sheets(self) -> dict[str, str]:
        """Return each sheet's part by its title, in order. A sheet that is only a chart has ""."""
        parts, found = self.linked(self.main, "worksheet"), {}
        for sheet in find_all(find_all(self.root(self.main), "sheets")[0], "sheet"):
            ids = (id for key, id in sheet.attributes.items() if key.endswith(":id"))
            found[sheet.getAttribute("name")] = parts.get(next(ids, ""), "")
        return found

    def read(self, name: str) -> bytes:
        """Return a part as it would be saved."""
        part = self._parts[self._stored(name)]
        if isinstance(part, zipfile.ZipInfo):
            return self._archive.read(part)
        assert isinstance(part, bytes | Document)
        return part if isinstance(part, bytes) else part.toxml("utf-8")

    def write(self, name: str, xml: bytes | Iterator[bytes]) -> None:
        """Replace a part. One that is given in pieces cannot be read again."""
        self._parts[self._stored(name)] = xml

    def root(self, name: str) -> Element:
        """Return a part's top element. Unlike ElementTree, minidom keeps namespace prefixes."""
        part = self._parts[name := self._stored(name)]
        if not isinstance(part, Document):
            part = self._parts[name] = _parse(self.read(name))
        assert part.documentElement is not None
        return part.documentElement

    def linked(self, owner: str, kind: str) -> dict[str, str]:
        """Return the parts of one `kind` that `owner` links to, by the link's id."""
        folder = f"/{posixpath.dirname(owner)}"
        return {
            link.getAttribute("Id"): posixpath.normpath(
                posixpath.join(folder, unquote(link.getAttribute("Target")).replace("\\", "/"))
            ).lstrip("/")
            for link in self._links(owner)
            if link.getAttribute("Type").endswith(f"/{kind}")
        }

    def add(self, name: str, xml: bytes, kind: str) -> str:
        """Add a part, and a link to it from the main part. Return the link's id."""
        self.write(name, xml)
        self.declare(name, kind)
        taken = {link.getAttribute("Id") for link in self._links(self.main)}
        id = next(f"rId{n}" for n in range(1, len(taken) + 2) if f"rId{n}" not in taken)
        target = posixpath.relpath(f"/{name}", f"/{posixpath.dirname(self.main)}")
        links = self.root(links_part(self.main))
        append(links, "Relationship", Id=id, Type=f"{self.link_namespace}/{kind}", Target=target)
        return id

    def declare(self, name: str, kind: str) -> None:
        """Set a part's content type."""
        types, wanted = self.root(_TYPES), f"/{name}".lower()
        entries = (e for e in find_all(types, "*") if e.getAttribute("PartName").lower() == wanted)
        entry = next(entries, None) or append(types, "Override", PartName=f"/{name}")
        entry.setAttribute("ContentType", _TYPE.format(kind))

    def remove(self, word: str) -> bool:
        """Remove the parts whose names contain `word`. Return whether there were any."""
        found = [name for name in self._parts if word in name]
        for name in found:
            del self._parts[name]
        for listing in (_TYPES, links_part(self.main), links_part("")) if found else ():
            for entry in find_all(root := self.root(listing), "*"):
                if word in entry.toxml():
                    root.removeChild(entry)
        return bool(found)

    def save(self, path: Path) -> None:
        """Write the zip file, a piece at a time. The same parts give the same bytes."""
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            for name, part in self._parts.items():
                with archive.open(name, "w") as file:
                    if isinstance(part, zipfile.ZipInfo):
                        with self._archive.open(part) as source:
                            shutil.copyfileobj(source, file)
                    else:
                        file.writelines(part if isinstance(part, Iterator) else [self.read(name)])

    def _stored(self, name: str) -> str:
        """Some programs differ from their own links in case."""
        same = (own for own in self._parts if own.lower() == name.lower())
        return name if name in self._parts else next(same, name)

    def _links(self, owner: str) -> list[Element]:
        name = links_part(owner)
        return find_all(self.root(name), "Relationship") if name in self else []


def links_part(owner: str) -> str:
    """Name the part that lists the links of `owner`, or with "", those of the whole file."""
    folder, file = posixpath.split(owner)
    return posixpath.join(folder, "_rels", f"{file}.rels")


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
