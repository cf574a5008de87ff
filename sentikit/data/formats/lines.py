"""Plain text, with one text a line."""

from sentikit.data.decoding import split_lines
from sentikit.data.options import Reading
from sentikit.data.table import Table, by_line, text_table


def read_lines(text: str, name: str, reading: Reading) -> Table:
    """Read unlabelled texts, named by their line numbers. To predict, blank lines count too."""
    lines = [line.strip() for line in split_lines(text)]
    numbers = [number for number, line in enumerate(lines, 1) if line or reading.predicting]
    table = text_table(name, "one text a line", [lines[number - 1] for number in numbers])
    table.place, table.ids = by_line(numbers), list(map(str, numbers))
    if blank := len(lines) - len(numbers):
        table.notes.append(f"Skipped blank lines in {name}: {blank:,}.")
    return table
