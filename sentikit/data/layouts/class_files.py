"""One file for each class, with one text a line."""

import re
from itertools import takewhile

from sentikit.data.layouts.documents import read_documents, read_later
from sentikit.data.layouts.folder import Folder
from sentikit.data.names import part_named
from sentikit.data.options import Reading
from sentikit.data.parts import Parts


def read_class_files(folder: Folder, reading: Reading) -> Parts:
    """Label each line with the part of its file's name that differs from the others."""
    names = {file: file.removeprefix(folder.prefix) for file in folder.files}
    unlabelled = [file for file, name in names.items() if part_named(name) == "unlabelled"]
    files = [file for file in names if file not in unlabelled]
    labels = class_names([names[file] for file in files])
    table = read_documents(folder.only(files), reading, labels)
    later = [read_later(folder.only(unlabelled), reading)] if unlabelled else []
    return Parts(table, None, [*later], "one file for each class")


def class_names(files: list[str]) -> list[str]:
    """Drop the words that all the names start or end with.

    >>> class_names(["rt-polarity.neg", "rt-polarity.pos"]), class_names(["-1.txt", "1.txt"])
    (['neg', 'pos'], ['-1', '1'])
    """
    if len(files) == 1:
        return [files[0].partition(".")[0]]
    pieces = [re.split(r"([._ ]|(?<=\w)-)", file) for file in files]
    start = _shared_start(pieces)
    end = _shared_start([each[start:][::-1] for each in pieces])
    return ["".join(each[start : len(each) - end]) or each[0] for each in pieces]


def _shared_start(lists: list[list[str]]) -> int:
    return len(list(takewhile(lambda items: len(set(items)) == 1, zip(*lists, strict=False))))
