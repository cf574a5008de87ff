"""Several files that hold the rows of one table."""

from urllib.parse import unquote

from sentikit.data.formats import read_file
from sentikit.data.layouts.folder import Folder
from sentikit.data.options import Reading
from sentikit.data.table import Table, stack


def read_shards(folder: Folder, reading: Reading) -> Table:
    """Join the tables in a folder, in the order of their names."""
    files = folder.tables or folder.files
    tables = []
    for file, data in zip(files, folder.tree.read(files), strict=True):
        table = read_file(data, folder.tree.path(file), reading)
        # Spark and pyarrow move a column into the names of folders, as in label=pos/.
        for name, equals, value in (part.partition("=") for part in file.split("/")[:-1]):
            if equals and name not in table.header and not table.fixed:
                cell = "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
                table.cells.append([cell] * len(table))
                table.header.append(name)
        tables.append(table)
    whole = stack(tables, folder.name)
    whole.notes += folder.skipped(files, "files that are not tables")
    return whole
