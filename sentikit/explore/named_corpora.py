"""`corpora`: list the corpora that are known by name, or download one."""

from dataclasses import dataclass
from typing import Any

from sentikit._support.display import TextTable, wrapped
from sentikit.data.sources.catalogue import NamedCorpus, entries, fetch


@dataclass(frozen=True, repr=False)
class Corpora:
    """Entries of the catalogue."""

    entries: tuple[NamedCorpus, ...]

    def to_dict(self) -> dict[str, Any]:
        """Return what `sentikit corpora --json` prints."""
        fields = ("name", "description", "size", "terms", "citation")
        rows = [
            {field: getattr(corpus, field) for field in fields}
            | {"path": corpus.path and str(corpus.path)}
            for corpus in self.entries
        ]
        return {"corpora": rows}

    def __repr__(self) -> str:
        if len(self.entries) > 1:
            rows = [
                [c.name, c.description, c.size, "yes" if c.path else "no"] for c in self.entries
            ]
            return TextTable(["Name", "What it is", "Size", "Here"], rows, "llll").text()
        (one,) = self.entries
        facts = {"Layout": one.layout, "Folds": one.folds, "Terms": one.terms, "Cite": one.citation}
        lines = [wrapped(f"{title}: {fact}", "  ") for title, fact in facts.items() if fact]
        return "\n".join([f"{one.name} is at {one.path}", *lines])


def corpora(name: str | None = None) -> Corpora:
    """List the named corpora. With `name`, describe that one, after downloading it if need be."""
    if name is not None:
        fetch(name)
    return Corpora(tuple(corpus for corpus in entries() if name in (None, corpus.name)))
