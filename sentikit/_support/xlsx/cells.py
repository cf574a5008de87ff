"""Python values as the XML of cells. A string is always written as text, never as a formula."""

import math
import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from typing import Any
from xml.dom.minidom import Element

from sentikit._support.xlsx.parts import BOOK, MAIN, Package, append, find_all

CELL_CHARACTERS = 32_767
_LARGEST_EXACT = 10**15  # Excel keeps 15 digits.
_FIRST_SAFE_DAY = date(1900, 3, 1)  # Excel counts a 29 February 1900 that never was.
# What XML cannot hold is written as _xHHHH_, so text that already looks like that is escaped too.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_NUMBER_FORMATS = {"share": 10, "date": 14, "time": 21, "datetime": 22, "duration": 46}  # Built in.
_PLAIN = 'numFmtId="0" fontId="0" fillId="0" borderId="0"'
_PLAIN_STYLES = (
    f'<styleSheet xmlns="{MAIN}"><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font>'
    '</fonts><fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill '
    'patternType="gray125"/></fill></fills><borders count="1"><border/></borders>'
    f'<cellStyleXfs count="1"><xf {_PLAIN}/></cellStyleXfs>'
    f'<cellXfs count="1"><xf {_PLAIN} xfId="0"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)


class BoldText(str):
    """Text that is shown in bold."""


class WrappedText(str):
    """Text that is wrapped, so that all of it can be read."""


class Percentage(float):
    """A number that is shown as a percentage."""


_TEXT_STYLES: dict[type, str] = {BoldText: "heading", WrappedText: "paragraph"}


class CellWriter:
    """Writes the cells of one workbook, and adds the styles that they need."""

    def __init__(self, package: Package) -> None:
        if not package.linked(BOOK, "styles"):
            package.add("xl/styles.xml", _PLAIN_STYLES, "styles")
        self._sheet = package.root(*package.linked(BOOK, "styles").values())
        self._styles: dict[str, int] = {}
        settings = find_all(package.root(BOOK), "workbookPr")
        from_1904 = any(each.getAttribute("date1904") in ("1", "true") for each in settings)
        self._day_zero = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
        self.shortened = 0  # The number of texts that were too long for a cell.

    def cell(self, name: str, value: Any, style: str = "") -> str:
        """Return the cell called `name`, as in "B7". `style` is for text only."""
        if value is None or value == "" or value != value:
            return ""
        if isinstance(value, str):
            style = style or self._style(_TEXT_STYLES.get(type(value), ""))
            text = f'<is><t xml:space="preserve">{self._text(value)}</t></is>'
            return f'<c r="{name}"{style} t="inlineStr">{text}</c>'
        if isinstance(value, bool):
            return f'<c r="{name}" t="b"><v>{value:d}</v></c>'
        if (found := _as_number(value, self._day_zero)) is None:
            return self.cell(name, str(value))
        return f'<c r="{name}"{self._style(found[1])}><v>{found[0]}</v></c>'

    def _text(self, text: str) -> str:
        if len(text) > CELL_CHARACTERS // 2:  # Excel counts an emoji as two.
            units = text.encode("utf-16-le", "surrogatepass")
            if len(units) > 2 * CELL_CHARACTERS:
                text = units[: 2 * CELL_CHARACTERS - 2].decode("utf-16-le", "ignore") + "…"
                self.shortened += 1
        text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return text if text.isprintable() and "_x" not in text else _UNSAFE.sub(_escaped, text)

    def _style(self, kind: str) -> str:
        if kind and kind not in self._styles:
            font = self._add_bold_font() if kind == "heading" else 0
            formats = self._list("cellXfs", "xf")
            added = append(
                formats, "xf", numFmtId=_NUMBER_FORMATS.get(kind, 0), fontId=font, fillId=0,
                borderId=0, applyNumberFormat=1, applyFont=1,
            )  # fmt: skip
            if kind == "paragraph":
                added.setAttribute("applyAlignment", "1")
                append(added, "alignment", vertical="top", wrapText=1)
            self._styles[kind] = _recount(formats, "xf") - 1
        return f' s="{self._styles[kind]}"' if kind else ""

    def _add_bold_font(self) -> int:
        fonts = self._list("fonts", "font")
        font = find_all(fonts, "font")[0].cloneNode(deep=True)
        assert font is not None
        if not find_all(font, "b"):
            font.insertBefore(append(font, "b"), font.firstChild)
        fonts.appendChild(font)
        return _recount(fonts, "font") - 1

    def _list(self, tag: str, item: str) -> Element:
        """Return one of the style sheet's lists, whose first item is the default."""
        found = next(iter(find_all(self._sheet, tag)), None) or append(self._sheet, tag)
        if not find_all(found, item):
            append(found, item)
        return found


def _escaped(found: re.Match[str]) -> str:
    return "\ufffd" if "\ud800" <= found[0] <= "\udfff" else f"_x{ord(found[0]):04X}_"


def _recount(parent: Element, tag: str) -> int:
    parent.setAttribute("count", str(count := len(find_all(parent, tag))))
    return count


def _as_number(value: Any, day_zero: datetime) -> tuple[float, str] | None:
    """Return the number that Excel keeps for `value`, and its style. None if there is none."""
    if isinstance(value, float):
        return (
            (float(value), "share" * isinstance(value, Percentage))
            if math.isfinite(value)
            else None
        )
    if isinstance(value, int):
        return (value, "") if abs(value) < _LARGEST_EXACT else None
    if isinstance(value, Decimal):
        return (float(value), "") if len(value.normalize().as_tuple().digits) <= 15 else None
    if isinstance(value, timedelta):
        return value / timedelta(days=1), "duration"
    if getattr(value, "tzinfo", None):  # Excel has no time zones.
        return None
    if isinstance(value, time):
        return (datetime.combine(day_zero, value) - day_zero) / timedelta(days=1), "time"
    if not isinstance(value, date) or value.toordinal() < _FIRST_SAFE_DAY.toordinal():
        return None
    if isinstance(value, datetime):
        return (value - day_zero) / timedelta(days=1), "datetime"
    return (value - day_zero.date()).days, "date"


@cache
def column_letters(number: int) -> str:
    """Name a column.

    >>> column_letters(1), column_letters(28)
    ('A', 'AB')
    """
    before, place = divmod(number - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + place)


@cache
def column_number(letters: str) -> int:
    """Undo `column_letters`."""
    return sum((ord(c) - ord("@")) * 26**place for place, c in enumerate(letters.upper()[::-1]))
