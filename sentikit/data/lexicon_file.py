"""Read a sentiment lexicon. Each line is one entry, in one of these layouts:

    word=superb intensity=strong polarity=positive                  the Cambridge course's
    type=strongsubj len=1 word1=superb ... priorpolarity=positive   MPQA's
    superb<TAB>3.1                                                  AFINN's and VADER's

In the last, later columns are ignored, and the separator may be a semicolon, a comma or a space.
"""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from sentikit._support.progress import tell
from sentikit.data.decoding import decode, split_lines
from sentikit.data.guards import read_bytes
from sentikit.data.names import name_key, visible_part
from sentikit.data.sources.archives import unpack
from sentikit.errors import InputError, quoted, some

_POLARITIES = {
    "positive": 1.0, "pos": 1.0, "weakpos": 1.0, "strongpos": 1.0,
    "negative": -1.0, "neg": -1.0, "weakneg": -1.0, "strongneg": -1.0,
    "neutral": 0.0, "both": 0.0,
}  # fmt: skip
_STRONG = {"strong": True, "strongsubj": True, "weak": False, "weaksubj": False}
_SCORE = re.compile(r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)(e[+-]?\d\d?)?")
_HEADER = re.compile(
    r"\W*(word|term|token|phrase|entry|text)s?\W\D*|\D*\W(score|value|valence|weight|polarity)s?\W*"
)
_LINES_TO_CHOOSE_LAYOUT = 200


@dataclass(frozen=True)
class Entry:
    """A word or phrase, and its score: above 0 if it is positive."""

    text: str
    score: float
    strong: bool = False


def read_lexicon(path: Path) -> tuple[Entry, ...]:
    """Return the entries of `path`. Of the lines for one word, the last counts."""
    name = str(path)
    entries, notes = _parse(unpack(read_bytes(path.expanduser(), name), name), name)
    tell(notes)
    return entries


@lru_cache(maxsize=4)  # Each cell of a grid asks for the same file.
def _parse(data: bytes, name: str) -> tuple[tuple[Entry, ...], list[str]]:
    text, notes = decode(data, name, None)
    lines = {n: visible_part(line).strip() for n, line in enumerate(split_lines(text), 1)}
    lines = {n: line for n, line in lines.items() if line.strip(",;")}
    read = _choose_layout(list(lines.values()))
    entries: dict[str, Entry] = {}
    conflicts: dict[str, None] = {}
    for number, line in lines.items():
        if entry := read(line):
            if entries.get(entry.text, entry) != entry:
                conflicts[entry.text] = None
            entries[entry.text] = entry
        elif not _is_comment(line) and (entries or not _HEADER.fullmatch(name_key(line[:500]))):
            raise InputError(
                f"{name}, line {number} is not a lexicon entry: {quoted(line)}.",
                fix="Give a word, a tab and a score on each line; or lines such as "
                "'word=superb intensity=strong polarity=positive'.",
            )
    if not any(entry.score for entry in entries.values()):
        raise InputError(
            f"The lexicon {name} has no positive or negative words.",
            fix="Give a word, a tab and a score on each line.",
        )
    if conflicts:
        notes.append(f"{name} gives {some(conflicts, 5)} several scores. The last is used.")
    return tuple(entries.values()), notes


def _choose_layout(lines: list[str]) -> Callable[[str], Entry | None]:
    """Return the reader that understands most of the first lines."""
    readers: list[Callable[[str], Entry | None]] = [_from_fields]
    readers += [partial(_from_cells, separator) for separator in "\t; ,"]
    sample = [line for line in lines if not _is_comment(line)][:_LINES_TO_CHOOSE_LAYOUT]
    return max(readers, key=lambda read: sum(read(line) is not None for line in sample))


def _is_comment(line: str) -> bool:
    """Emoticons and hashtags also start with these signs, but a tab follows them."""
    return line.startswith(("#", ";")) and "\t" not in line


def _from_fields(line: str) -> Entry | None:
    fields = {key.lower(): value for key, _, value in (f.partition("=") for f in line.split())}
    word = fields.get("word") or fields.get("word1")
    polarity = fields.get("priorpolarity", fields.get("polarity", "")).lower()
    intensity = fields.get("intensity", fields.get("type", "weak")).lower()
    if word and polarity in _POLARITIES and intensity in _STRONG and not _is_comment(line):
        return Entry(word, _POLARITIES[polarity], _STRONG[intensity])
    return None


def _from_cells(separator: str, line: str) -> Entry | None:
    if line.startswith(("# ", "; ")):
        return None
    try:
        cells = line.rsplit(None, 1) if separator == " " else _split(line, separator)
    except csv.Error:
        return None
    if len(cells) < 2 or not cells[0]:
        return None
    word, score = " ".join(cells[0].split()), cells[1].lower().replace("−", "-")
    if separator == " " and re.search(r"\t|\w[,;]$|\s[+-]?[\d.]+$", cells[0]):
        return None  # The line has another separator, or more than one number.
    if _SCORE.fullmatch(score):
        return Entry(word, float(score.replace(",", ".")))
    return Entry(word, _POLARITIES[score]) if score in _POLARITIES and len(cells) == 2 else None


def _split(line: str, separator: str) -> list[str]:
    """Return the cells, without any blank ones at the end."""
    [cells] = csv.reader([line.rstrip(separator)], delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in cells]
