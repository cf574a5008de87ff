"""One file to a Table. Its contents say what format it is in, whatever its extension."""

from sentikit.data.decoding import decode
from sentikit.data.formats.delimited import read_delimited
from sentikit.data.formats.lines import read_lines
from sentikit.data.options import Reading
from sentikit.data.table import Table


def read_file(data: bytes, name: str, reading: Reading) -> Table:
    """Read the file called `name`, whose contents are `data`."""
    text, notes = decode(data, name, reading.encoding)
    table = (read_lines if reading.lines else read_delimited)(text, name, reading)
    table.notes[:0] = notes
    return table
