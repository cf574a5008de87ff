"""`agreement`."""

from collections.abc import Sequence

from sentikit._support.progress import tell
from sentikit.data.options import Name, Reading, Relabel, Source
from sentikit.data.ratings import read_ratings
from sentikit.errors import require_choice
from sentikit.labelling.kappa import Agreement, measure_agreement


def agreement(
    table: Source,
    raters: str | None = None,
    *,
    id_column: Name | None = None,
    feature_columns: Sequence[Name] = (),
    ignore_columns: Sequence[Name] = (),
    relabel: Relabel | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: Name | Sequence[Name] | None = None,
) -> Agreement:
    """Measure how far raters agree, by Fleiss' κ and, for two raters, Cohen's κ.

    Parameters
    ----------
    table
        A file, a DataFrame, a dict of columns or a list of rows. A blank cell is a missing rating.
    raters
        "columns" if each rater has a column and each item a row; "rows" for the reverse; "counts"
        if each label has a column that counts its raters. By default the layout is found from the
        table, which may also have a row for each rating.
    id_column
        The column that names each row. Columns of ids or texts are found if it is not given.
    feature_columns, ignore_columns
        The columns of ratings to use, or to leave out.

    The other arguments mean what they do for `load`.

    Examples
    --------
    The raters agree on 3 of 4 items, and by chance would agree on ½ · ¼ + ½ · ¾ = ½.

    >>> votes = {"Ann": ["pos", "pos", "neg", "neg"], "Bo": ["pos", "neg", "neg", "neg"]}
    >>> agreement(votes).cohen_kappa
    0.5
    """
    require_choice("raters", raters or "columns", ("columns", "rows", "counts"))
    reading = Reading(
        id_column=id_column, feature_columns=feature_columns, ignore_columns=ignore_columns,
        relabel=relabel, encoding=encoding, delimiter=delimiter, sheet=sheet,
    )  # fmt: skip
    result = measure_agreement(read_ratings(table, raters, reading), raters)
    tell(result.notes)
    return result
