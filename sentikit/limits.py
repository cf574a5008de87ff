"""The sizes past which we refuse quickly, before the memory is spent."""

from sentikit.errors import InputError

DOCUMENT_BYTES = 10_000_000
TOKEN_CHARACTERS = 100
NGRAM_LENGTH = 10
CLASSES = 1_000
ROWS_TO_JUDGE_LABELS = 20  # From here on, a column in which most rows differ is not a label.
DENSE_NUMBERS = 250_000_000
KERNEL_ROWS = 20_000
LARGEST_VALUE = 1e35  # Of a feature. Its products, and their squares, must not overflow.
UNPACKED_RATIO = 100
UNPACKED_FREE_BYTES = 100_000_000  # The ratio applies once past this size.
ARCHIVE_MEMBERS = 5_000_000
JSON_DEPTH = 100
TABLE_COLUMNS = 50_000
SHEET_CELLS = 100_000_000  # From A1 to the furthest cell. The workbook library reads no more.
SHEET_RATIO = 50  # The most cells that a sheet may span for each filled one.
SHEET_FREE_CELLS = 1_000_000  # The ratio applies once past this many.
SPARSE_COLUMNS = 2_000_000
GRID_CELLS = 1_000
SEPARABILITY_SECONDS = 120  # For one linear program.
UNCUT_BYTES = 200_000_000  # The most that a worker reads at once, where a file cannot be cut.
MEMORY_PER_BYTE = 3  # Reading holds at least the bytes, their text and the cells cut from it.


def check_dense(rows: int, columns: int, what: str, fix: str = "") -> None:
    """Refuse to build `what`, a full table of `rows` × `columns` numbers, past the limit."""
    if rows * columns > DENSE_NUMBERS:
        raise InputError(
            f"{what} would hold {rows:,} × {columns:,} numbers, "
            f"past the limit of {DENSE_NUMBERS:,}.",
            fix=fix or "Use fewer features, with --keep, --min-df or --reduce.",
        )


def check_kernel_rows(rows: int) -> None:
    """Refuse a kernel model on too many rows: its time grows with their square."""
    if rows > KERNEL_ROWS:
        raise InputError(
            f"A kernel model would train on {rows:,} rows, past the limit of {KERNEL_ROWS:,}.",
            fix=f"Use the linear model, perhaps with --map poly2, or --labelled {KERNEL_ROWS}.",
        )


def check_document(size: int, where: str) -> None:
    """Refuse one document or cell of `size` bytes past the limit."""
    if size > DOCUMENT_BYTES:
        raise InputError(
            f"{where} is past the limit of {DOCUMENT_BYTES / 1e6:g} MB for one document or cell.",
            fix="Split it or remove it. If it holds one text a line, use --lines.",
        )


def check_unpacked(size: int, packed: int, name: str) -> None:
    """Refuse a file of `packed` bytes that unpacks to `size` bytes, past the limit."""
    if size > max(UNPACKED_FREE_BYTES, UNPACKED_RATIO * packed):
        raise InputError(
            f"{name} unpacks past the limit of {UNPACKED_RATIO} times its packed size.",
            fix="If you trust it, unpack it yourself, or save it as plain CSV, and name that.",
        )
