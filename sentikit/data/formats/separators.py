"""Find what separates the cells of a delimited table."""

import re

from sentikit.data.names import is_text_name
from sentikit.data.table import SEPARATORS

NO_SEPARATOR = "\x1f"  # For a table of one column: a character that nobody types.

_SAMPLE_LINES, _SAMPLE_CHARACTERS = 300, 50_000
_SPACED_NUMBERS = re.compile(r"\s*(\S+\s+)?(([-+]?[\d.][\d.eE+-]*|NA|\?)\s+){2,}[^\s,;|]+\s*")


def first_lines(text: str) -> list[str]:
    """Return enough of the first filled lines to judge a file by."""
    start = text[:_SAMPLE_CHARACTERS].replace("\0", "").split("\n")
    whole = start if len(text) <= _SAMPLE_CHARACTERS or len(start) == 1 else start[:-1]
    return [line for line in whole if line.strip()][:_SAMPLE_LINES]


def find_separator(text: str) -> str:
    """Return the separator under which the start of `text` is most like a table."""
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    lines = first_lines(text)
    if lines[1:] and all(map(_SPACED_NUMBERS.fullmatch, lines[1:])) and "\t" not in lines[0]:
        return " "
    below = [cell for line in lines[1:4] for cell in re.split("[\t;|,]", line)]
    if lines and is_text_name(lines[0]) and not any(map(is_text_name, below)):
        lines = [re.sub("[;,] ", " ", line) for line in lines]  # Punctuation in a lone column.
    # The library's patterns for kinds of cell are slow on long phrases, which tell it nothing.
    sample = re.sub(r'([^\n\t;|,"]{20})[^\n\t;|,"]+', r"\1", "\n".join(lines))
    rows = re.sub(r'"[^"\t]*"', "", sample).split("\n")
    dialects = [
        SimpleDialect(separator, quote, "")
        for separator in SEPARATORS
        if separator in rows[0] or 2 * sum(separator in row for row in rows) > len(rows)
        for quote in ('"', "")
    ]
    scores = ConsistencyDetector().compute_consistency_scores(sample, dialects)
    best = max(dialects, key=lambda dialect: scores[dialect].Q or 0, default=None)
    return best.delimiter if best and best.delimiter else NO_SEPARATOR
