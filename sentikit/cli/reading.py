"""The options that say how to read data."""

from pathlib import Path

from sentikit.cli.command import topic

READING = topic(
    "Reading",
    text_column=(
        list[str],
        "--text-column NAME",
        "The text's column: a name, or a position from 1.",
    ),
    label_column=(str, "--label-column NAME", "The label's column."),
    feature_columns=(list[str], "--feature-column NAME", "A column to use. Repeatable."),
    ignore_columns=(list[str], "--ignore-column NAME", "A column to leave out. Repeatable."),
    label_file=(Path, "--label-file FILE", "The labels of a folder of texts."),
    lines=(bool, "--lines", "Each line is a text, and each file a class."),
    label_separator=(str, "--label-separator TEXT", "What parts an instance's several labels."),
    relabel=(list[str], "--relabel OLD=NEW", "Merge or drop labels: 1..2=neg, 3=. Repeatable."),
    encoding=(str, "--encoding NAME", "Such as utf-8 or cp1251."),
    delimiter=(str, "--delimiter CHAR", "What parts the cells of a row."),
    sheet=(str, "--sheet NAME", "A workbook's sheet."),
)
