"""The options that say how to read data."""

from pathlib import Path

from sentikit.cli.command import topic

READING = topic(
    "Reading",
    text_column=(
        list[str],
        "--text-column NAME",
        "The column of texts: its name, or its position from 1. Repeat to join title and body.",
    ),
    label_column=(str, "--label-column NAME", "The column of labels."),
    id_column=(str, "--id-column NAME", "The column that identifies each row."),
    feature_columns=(
        list[str],
        "--feature-column NAME",
        "Use this column as a feature. Repeatable.",
    ),
    ignore_columns=(list[str], "--ignore-column NAME", "Leave this column out. Repeatable."),
    label_file=(
        Path,
        "--label-file FILE",
        "A table of file names and labels, for a folder of texts.",
    ),
    lines=(bool, "--lines", "Read each line as a text. In a folder, each file is a class."),
    label_separator=(
        str,
        "--label-separator TEXT",
        "The separator between a row's labels, such as '|'.",
    ),
    relabel=(
        list[str],
        "--relabel OLD=NEW",
        "Merge labels (1..2=neg) or drop them (3=). Repeatable.",
    ),
    encoding=(str, "--encoding NAME", "The file's encoding, such as utf-8 or cp1251."),
    delimiter=(str, "--delimiter CHAR", "The column separator, such as ';' or tab."),
    sheet=(list[str], "--sheet NAME", "The workbook's sheet to read. Repeat to read several."),
)
