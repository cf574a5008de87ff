"""Several files that hold the rows of one table."""

from urllib.parse import unquote

from sentikit.data.formats import read_file
from sentikit.data.layouts.folder import Folder
from sentikit.data.names import is_table_file
from sentikit.data.options import Reading
from sentikit.data.sources.unpacking import unpack
from sentikit.data.table import RawTable, stack


def read_shards(folder: Folder, reading: Reading) -> RawTable:
    """Join the tables in a folder, in the order of their names."""
    files = folder.tables or folder.files
    tables = []
    for file, data in zip(files, folder.tree.read(files), strict=True):
        name = folder.tree.path(file)
        table = read_file(unpack(data, name), name, reading)
        add_columns(table, folder_columns(folder, file, reading))
        tables.append(table)
    whole = stack(tables, folder.name)
    whole.notes += folder.skipped(files, "files that are not tables")
    return whole


def folder_columns(folder: Folder, file: str, reading: Reading) -> dict[str, str]:
    """Return the cells that the folders above `file` give to each of its rows."""
    path = file.removeprefix(folder.prefix).split("/")[:-1]
    # Spark and pyarrow move a column into the names of folders, as in label=pos/.
    extra = dict(part.split("=", 1) for part in path if "=" in part)
    if extra or not path or reading.predicting:
        return extra
    by_class = len(folder.folders) > 1 and not any(map(is_table_file, folder.loose))
    return {"folder": path[0]} if by_class else {}  # The label, if the tables hold none.


def add_columns(table: RawTable, extra: dict[str, str]) -> None:
    """Give `table` the columns that `folder_columns` found."""
    for name, value in extra.items():
        if name not in table.header and not table.fixed:
            cell = "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
            table.cells.append([cell] * len(table))
            table.header.append(name)
