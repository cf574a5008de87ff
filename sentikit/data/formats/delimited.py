"""CSV, TSV and other delimited text: find the separator and the quoting, and split the rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from sentikit import limits
from sentikit.data.formats.cell_grid import read_grid
from sentikit.data.formats.headers import Row
from sentikit.data.names import LABEL_VALUES, is_text_name
from sentikit.data.options import Reading
from sentikit.data.table import SEPARATORS, Format, RawTable
from sentikit.errors import InputError

_EXCEL_HINT = re.compile(r'"?sep=([^\n"])"?[,;\t ]*\n', re.IGNORECASE)
NO_SEPARATOR = "\x1f"  # For a table of one column: a character that nobody types.

_SAMPLE_LINES, _SAMPLE_CHARACTERS = 300, 50_000
_SPACED_NUMBERS = re.compile(r"\s*(\S+\s+)?(([-+]?[\d.][\d.eE+-]*|NA|\?)\s+){2,}[^\s,;|]+\s*")
_QUOTE_FIX = 'Put quotes around the whole text, and double each quote mark inside it: "a ""b"" c".'


class QuoteError(InputError):
    """The quote marks do not follow the convention that was tried."""

    line = 0
    cut_off = False


def read_delimited(text: str, name: str, reading: Reading) -> RawTable:
    """Read a table, with the first quoting style that fits the whole file."""
    separator = reading.delimiter
    if hint := _EXCEL_HINT.match(text):
        separator, text = separator or hint[1], text[hint.end() - 1 :]
    separator = separator or find_separator(text)
    if separator == " ":
        text = "\n".join(line.strip() for line in text.replace("\t", " ").split("\n"))

    def read(text: str, quote: str | None, note: str) -> RawTable:
        rows = _split_rows(text, separator, quote, name, reading)
        table = read_grid(rows, name, Format.DELIMITED, reading)
        table.separator = separator if len(table.header) > 1 else ""
        table.notes += [f"In {name}, {note}."] if note else []
        return table

    failures = []
    for standard, note in _standard_quoting(text, separator):
        try:
            return read(standard, '"', note)
        except QuoteError as failure:
            failures.append(failure)
    quoted = [line[0] == '"' or f'{separator}"' in line for line in first_lines(text)]
    if 2 * sum(quoted) <= len(quoted) and not any(failure.cut_off for failure in failures):
        with suppress(InputError):
            return read(text, None, "quote marks do not pair up, so they are kept as text")
    raise max(failures, key=lambda failure: failure.line)


def _standard_quoting(text: str, separator: str) -> Iterator[tuple[str, str]]:
    """Yield the text as it is, then with padded or escaped quotes made standard, and any note."""
    yield text, ""
    yield re.sub(rf'" +(?={re.escape(separator)}|\n|$)', '"', text), ""
    if '\\"' in text:
        doubled = re.sub(r'\\([\\"])', lambda found: found[1].replace('"', '""'), text)
        yield doubled, 'a backslash escapes a quote mark: \\" is read as "'


def first_lines(text: str) -> list[str]:
    """Return the first lines that are not blank, as a sample of the file."""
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
        # Under a lone heading such as "Review", these marks are punctuation.
        lines = [re.sub("[;,] ", " ", line) for line in lines]
    # Shorten long phrases: the library is slow on them, and they do not affect its choice.
    sample = re.sub(r'([^\n\t;|,"]{20})[^\n\t;|,"]+', r"\1", "\n".join(lines))
    rows = re.sub(r'"[^"\t]*"', "", sample).split("\n")
    if len(rows) > 1 and all(re.search(r"[^\s,;|]\t+\S", row) for row in rows):
        return "\t"  # Nobody types a tab inside every row, though each may have two commas.
    dialects = [
        SimpleDialect(separator, quote, "")
        for separator in SEPARATORS
        if separator in rows[0] or 2 * sum(separator in row for row in rows) > len(rows)
        for quote in ('"', "")
    ]
    scores = ConsistencyDetector().compute_consistency_scores(sample, dialects)
    best = max(dialects, key=lambda dialect: scores[dialect].Q or 0, default=None)
    return best.delimiter if best and best.delimiter else NO_SEPARATOR


def _split_rows(
    text: str, separator: str, quote: str | None, name: str, reading: Reading
) -> Iterator[Row]:
    """Yield the rows of `text`, or raise a QuoteError where it breaks the convention."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_BYTES))
    raw = io.BytesIO(text.encode(errors="replace"))  # StringIO would take four bytes a character.
    lines = io.TextIOWrapper(raw, encoding="utf-8", newline="")
    reader = csv.reader(
        lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
    )
    line, usual = 1, frequent_cells(text, separator)
    try:
        for cells in reader:
            if reader.line_num > line and hides_several_rows(cells, separator, usual):
                raise csv.Error("rows inside quotes")
            yield reading.line(line), cells
            line = reader.line_num + 1
    except csv.Error as error:
        line, reached = reading.line(line), reading.line(reader.line_num)
        if "limit" in str(error) and reached == line:
            limits.check_document(limits.DOCUMENT_BYTES + 1, f"{name}, line {line}")
        raise _quote_error(str(error), text, name, line, reached) from None


def hides_several_rows(cells: list[str], separator: str, usual: set[tuple[int, str]]) -> bool:
    """Whether a row of several lines is really several rows between two stray quote marks."""
    rows = [line.split(separator) for line in separator.join(cells).split("\n")]
    if len(cells) < 2 or any(len(row) != len(cells) for row in rows):
        return False
    # A review has no tabs in it. It has commas, but they are not followed by a label.
    labelled = (usual.intersection(enumerate(r)) or LABEL_VALUES.intersection(r) for r in rows)
    return separator == "\t" or sum(map(bool, labelled)) > 1


def frequent_cells(text: str, separator: str) -> set[tuple[int, str]]:
    """Return the frequent one-word cells, which are probably labels, with their columns."""
    lines = first_lines(text)
    counts = Counter(cell for line in lines for cell in enumerate(line.split(separator)))
    often = [cell for cell, count in counts.items() if count > max(1, len(lines) / 10)]
    return {cell for cell in often if cell[1].lstrip("+-").isalnum()}


def _quote_error(cause: str, text: str, name: str, line: int, reached: int) -> QuoteError:
    if "limit" in cause:
        megabytes = limits.DOCUMENT_BYTES / 1e6
        problem = f"the quote opened on line {line} runs past the limit of {megabytes:g} MB a cell"
        error = QuoteError(f"In {name}, {problem}.", _QUOTE_FIX)
    elif "end of data" in cause:
        error = QuoteError(
            f"In {name}, the quote opened on line {line} never closes.",
            "If the file was cut off, fetch it again or delete that row; else close the quote.",
        )
        error.cut_off = reached == line and (not text.endswith("\n") or "\t" not in text)
    else:
        error = QuoteError(f"{name}, line {line} has a stray quote mark.", _QUOTE_FIX)
    error.line = line
    return error
