"""Keep users' text as text in a terminal and in a spreadsheet."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def visible(text: str) -> str:
    r"""Escape the characters that would move a cursor or reorder a line.

    >>> print(visible("red\x1b[31m\n"))
    red\x1b[31m\n
    """
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def guard_cell(cell: str) -> str:
    """Stop a spreadsheet from running a CSV cell as a formula.

    A cell that only looks guarded gains a mark too, so that `unguard_cell` restores every cell.

    >>> [guard_cell(cell) for cell in ("=SUM(A1)", "'=1", "-1.5", "'Tis fine")]
    ["'=SUM(A1)", "''=1", '-1.5', "'Tis fine"]
    """
    bare = cell.lstrip("'")
    return f"'{cell}" if bare.startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(bare) else cell


def unguard_cell(cell: str) -> str:
    """Undo `guard_cell`."""
    return cell[1:] if cell.startswith("'") and guard_cell(cell) != cell else cell
