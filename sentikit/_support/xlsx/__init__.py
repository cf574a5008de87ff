"""Write xlsx workbooks, and add columns and sheets to existing ones.

A workbook is a zip file of XML parts (ECMA-376). We edit the few parts that must change and copy
the rest. A workbook library would rebuild them all, and lose charts and formulas' saved values.
"""

from sentikit._support.xlsx.cells import BoldText, Percentage, WrappedText
from sentikit._support.xlsx.workbook import Sheet, Workbook, check_size

__all__ = ["BoldText", "Percentage", "Sheet", "Workbook", "WrappedText", "check_size"]
