"""CSV, TSV and other delimited text."""

import re

from sentikit.data.formats.grid import read_grid
from sentikit.data.formats.quotes import QuoteError, conventions, split_rows
from sentikit.data.formats.separators import find_separator
from sentikit.data.options import Reading
from sentikit.data.table import Format, RawTable
from sentikit.errors import InputError

_EXCEL_HINT = re.compile(r'"?sep=([^\n"])"?[,;\t ]*\n', re.IGNORECASE)


def read_delimited(text: str, name: str, reading: Reading) -> RawTable:
    """Read a table, under the first convention for quote marks that the whole file keeps."""
    separator = reading.delimiter
    if hint := _EXCEL_HINT.match(text):
        separator, text = separator or hint[1], text[hint.end() - 1 :]
    separator = separator or find_separator(text)
    failures: list[QuoteError] = []
    for standard, quoted, note in conventions(text, separator):
        if not quoted and any(failure.cut_off for failure in failures):
            break
        try:
            table = read_grid(
                split_rows(standard, separator, quoted, name, reading),
                name,
                Format.DELIMITED,
                reading,
            )
        except QuoteError as failure:
            failures.append(failure)
            continue
        except InputError:
            if not quoted:
                break
            raise
        table.separator = separator if len(table.header) > 1 else ""
        table.notes += [f"In {name}, {note}."] if note else []
        return table
    raise max(failures, key=lambda failure: failure.line)
