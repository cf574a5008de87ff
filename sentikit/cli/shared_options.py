"""The options that several commands share, under their headings in --help."""

from pathlib import Path

from sentikit.cli.command import option, topic

DATA = option(
    "DATA",
    str,
    "A folder, table or archive; sample, customers, iris, digits, movie-reviews or imdb; or hf:ID.",
    required=True,
)
SAVED_MODEL = option(
    "--model -m MODEL",
    Path,
    "A saved model, or the built-in english (default), english-large or multilingual.",
)
TEXT = topic(
    "Text features",
    ("--tokens KIND", str, "words (default), whitespace, treebank, tweet or characters."),
    ("--ngrams RANGE", str, "Words in a term: 1 (default), 2, 1-2 or 1-3."),
    ("--weight KIND", str, "A term's value: presence (default), count or tfidf."),
    ("--min-df N", int, "Drop terms found in fewer than N training texts."),
    ("--min-count N", int, "Drop terms that occur fewer than N times in training."),
    ("--stem LANGUAGE", str, "Stem the words: english, porter, german ..."),
    ("--negation", bool, "Mark the words after not, never and the like."),
    ("--stop-words FILE", Path, "Drop the words that this file lists."),
)
SELECTION = topic(
    "Any features",
    ("--select MEASURE", str, "Rank by chi2 (default) or mi, for --keep."),
    ("--keep K", int, "Keep the K best features."),
)
SHAPING = topic(
    "Any features",
    ("--reduce N", int, "Reduce the features to N components, by PCA or SVD."),
    ("--map poly2", str, "Add the products of all pairs of features."),
    ("--scale/--no-scale", bool, "Standardise numbers. Default: if the model needs it."),
)
GROUPS = topic(
    "Evaluation", ("--group-column NAME", str, "Keep rows that share this value in one fold.")
)
READING = topic(
    "Reading",
    (
        "--text-column NAME",
        list[str],
        "The column of texts: its name, or its position from 1. Repeat to join title and body.",
    ),
    ("--label-column NAME", str, "The column of labels."),
    ("--id-column NAME", str, "The column that identifies each row."),
    ("--feature-column NAME", list[str], "Use this column as a feature. Repeatable."),
    ("--ignore-column NAME", list[str], "Leave this column out. Repeatable."),
    ("--label-file FILE", Path, "A table of file names and labels, for a folder of texts."),
    ("--lines", bool, "Read each line as a text. In a folder, each file is a class."),
    ("--label-separator TEXT", str, "The separator between a row's labels, such as '|'."),
    ("--relabel OLD=NEW", list[str], "Merge labels (1..2=neg) or drop them (3=). Repeatable."),
    ("--encoding NAME", str, "The file's encoding, such as utf-8 or cp1251."),
    ("--delimiter CHAR", str, "The column separator, such as ';' or tab."),
    ("--sheet NAME", list[str], "The workbook's sheet to read. Repeat to read several."),
)
SEED = topic("Running", ("--seed N", int, "The random seed. Default: 0."))
JOBS = topic(
    "Running", ("--jobs N", int, "How many threads, or local workers. Default: all cores.")
)
SCHEDULER = topic(
    "Running", ("--scheduler local|ADDRESS", str, "Use Dask, for data that does not fit in memory.")
)
