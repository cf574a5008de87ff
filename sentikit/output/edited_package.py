"""Change some parts of an xlsx file, and copy the rest as they are."""

import posixpath
import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path
from xml.dom.minidom import Element

from sentikit.data.formats.xlsx_package import Package, find_all, links_part, part_key

_TYPES = "[Content_Types].xml"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"


class EditedPackage(Package):
    """A package that saves what is written to it, and any edit below a `root`."""

    def __init__(self, contents: bytes) -> None:
        self._written: dict[str, Iterable[bytes]] = {}
        super().__init__(contents)
        # The start of each link's type. It differs in a "Strict Open XML" workbook.
        types = (link.getAttribute("Type") for link in self.links(self.main))
        self.link_namespace = next(t for t in types if t.endswith("/worksheet")).rpartition("/")[0]

    def read(self, part: str) -> bytes:
        """Return a part as it was last written."""
        return b"".join(self._written[part]) if part in self._written else super().read(part)

    def write(self, part: str, pieces: Iterable[bytes]) -> None:
        """Replace a part. `pieces` may be an iterator, if the part is not read again."""
        self._written[part] = pieces

    def add(self, part: str, xml: bytes, kind: str) -> str:
        """Add a part, and a link to it from the main part. Return the link's id."""
        self._members[part] = zipfile.ZipInfo(part)
        self.write(part, [xml])
        self.declare(part, kind)
        taken = {link.getAttribute("Id") for link in self.links(self.main)}
        id = next(f"rId{n}" for n in range(1, len(taken) + 2) if f"rId{n}" not in taken)
        target = posixpath.relpath(f"/{part}", f"/{posixpath.dirname(self.main)}")
        links = self.root(links_part(self.main))
        append(links, "Relationship", Id=id, Type=f"{self.link_namespace}/{kind}", Target=target)
        return id

    def declare(self, part: str, kind: str) -> None:
        """Set a part's content type."""
        types = self.root(_TYPES)
        entries = (e for e in find_all(types, "*") if part_key(e.getAttribute("PartName")) == part)
        entry = next(entries, None) or append(types, "Override", PartName=f"/{part}")
        entry.setAttribute("ContentType", _TYPE.format(kind))

    def remove(self, word: str) -> bool:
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

    def write_zip(self, path: Path) -> None:
        """Write the file, a piece at a time. The same parts give the same bytes."""
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            for part, member in self._members.items():
                with archive.open(member.filename.replace("\\", "/"), "w") as file:
                    if part in self._roots:
                        file.write(as_xml(self._roots[part]))
                    elif part in self._written:
                        file.writelines(self._written[part])
                    else:
                        with self._archive.open(member) as source:
                            shutil.copyfileobj(source, file)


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
