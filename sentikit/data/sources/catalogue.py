"""`corpora`, and the corpora that are known by name: where each is, and how to get it."""

import hashlib
import os
import sys
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from platformdirs import user_cache_dir

from sentikit._support.display import TextTable, wrapped
from sentikit._support.files import writing
from sentikit._support.progress import note
from sentikit.data.guards import cause_of
from sentikit.data.table import Format, RawTable
from sentikit.errors import InputError, suggest

_PACKAGE = Path(__file__).parents[2]
# A wheel has the folder inside the package, and a checkout has it beside.
CORPORA = _PACKAGE / "samples" if (_PACKAGE / "samples").is_dir() else _PACKAGE.parent / "corpora"
_TIMEOUT_SECONDS = (5, 30)  # To connect, and to wait for more data.
_RETRIES = 2


@dataclass(frozen=True)
class NamedCorpus:
    """An entry of the catalogue."""

    name: str
    description: str
    size: str
    layout: str
    terms: str
    citation: str
    folds: str = ""
    file: str = ""  # Empty for the data that comes with scikit-learn.
    url: str = ""  # Empty for the data that needs no download.
    sha256: str = ""
    unpacked: str = ""  # The folder that the archive unpacks to.
    fingerprints: Sequence[str] = ()  # Of its training part, then any test part.
    nltk: str = ""  # NLTK's name for the same files.

    @property
    def path(self) -> Path | None:
        """Where the corpus is on this machine, or None if it has yet to be downloaded."""
        if not self.file:
            spec = find_spec("sklearn")
            return Path(spec.origin or "").parent / "datasets" / "data" if spec else None
        if not self.url:
            return CORPORA / self.file
        places = [data_folder() / name for name in (self.unpacked, self.file) if name]
        for folder in _nltk_folders() if self.nltk else []:
            places += [folder / "corpora" / self.nltk, folder / "corpora" / f"{self.nltk}.zip"]
        return next(filter(os.path.exists, places), None)


def entries() -> list[NamedCorpus]:
    """Return the catalogue."""
    listed = tomllib.loads((CORPORA / "catalogue.toml").read_text(encoding="utf-8"))
    return [NamedCorpus(name, **facts) for name, facts in listed.items()]


def fetch(name: str) -> Path:
    """Return where a corpus is, after downloading it if need be."""
    known = {corpus.name: corpus for corpus in entries()}
    if name not in known:
        raise InputError(f"There is no corpus named {name!r}.", fix=suggest(name, known))
    return known[name].path or _download(known[name])


def identify(train: RawTable, test: RawTable | None) -> tuple[str, str]:
    """Return the name and the citation of the corpus that these documents match, or blanks.

    One part of a corpus, such as its test folder, gets the citation but not the name.
    """
    if train.format is not Format.DOCUMENTS:
        return "", ""
    found = [fingerprint(table) for table in (train, test) if table is not None]
    for corpus in entries():
        if set(found) <= set(corpus.fingerprints):
            return corpus.name if found == list(corpus.fingerprints) else "", corpus.citation
    return "", ""


def fingerprint(documents: RawTable) -> str:
    """Hash each document's label, length and start, which survive renaming and repacking."""
    texts, labels = documents.cells[0], documents.cells[-1]
    marks = [f"{label} {len(text)} {text[:40]}" for text, label in zip(texts, labels, strict=True)]
    return hashlib.sha256("\n".join(sorted(marks)).encode(errors="replace")).hexdigest()[:16]


def data_folder() -> Path:
    """Return the folder for downloads."""
    return Path(os.environ.get("SENTIKIT_DATA") or user_cache_dir("sentikit")).expanduser()


def _nltk_folders() -> list[Path]:
    """List NLTK's usual folders, since importing it to ask takes two seconds."""
    chosen = [Path(each) for each in os.environ.get("NLTK_DATA", "").split(os.pathsep) if each]
    homes = [os.path.expanduser("~"), os.environ.get("APPDATA", ""), sys.prefix]  # noqa: PTH111
    homes += [f"{sys.prefix}/share", "/usr/share", "/usr/local/share"]
    return chosen + [Path(home, "nltk_data") for home in homes if home]


def _download(corpus: NamedCorpus) -> Path:
    import pooch

    folder = data_folder()
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    note(f"Downloading {corpus.name} ({corpus.size}) to {folder}. Terms: {corpus.terms}.")
    pooch.get_logger().setLevel("WARNING")
    hashes, urls = {corpus.file: corpus.sha256}, {corpus.file: corpus.url}
    cache = pooch.create(folder, "", registry=hashes, urls=urls, retry_if_failed=_RETRIES)
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=_TIMEOUT_SECONDS)
    try:
        return Path(cache.fetch(corpus.file, downloader=downloader))
    except (OSError, ValueError) as error:  # The latter is for a wrong checksum.
        raise InputError(
            f"Could not download {corpus.name}: {cause_of(error)}.",
            fix=f"Download {corpus.url} yourself, and save it as {folder / corpus.file}.",
        ) from error


@dataclass(frozen=True, repr=False)
class Corpora:
    """What `sentikit.corpora` returns."""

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
