"""Keep the folders of a user's machine out of a report."""

import re

# A folder's name may hold spaces. So that it does not run on into the next path, it ends at a file
# name or a closing quote with a space after it, and at the next setting of a model.
_FOLDERS = re.compile(
    r"""(?<![^\s'"=,:(\[])                                    # After a space or an opening mark,
    (?: file:/// | ~?/(?!/) | [A-Za-z]:[\\/]+ | \\{2,} )      # a root,
    (?: (?: (?! \.\w+\W*\s | ['"][,.;:]?\s | ,\w+= ) [^\\/\n] ){1,255}
        (?<![\s,=:'"]) [\\/]+ )*                              # any folders,
    (?=[^\s\\/'",])                                           # and a name, which is kept.
    """,
    re.VERBOSE,
)
_SHELL_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|\S)+""")


def without_folders(text: str) -> str:
    r"""Shorten each absolute path in `text` to its last part.

    >>> without_folders("lexicon:file=/home/jo/my work/words.txt,strong=2")
    'lexicon:file=words.txt,strong=2'
    >>> without_folders(r"Skipped 'C:\Users\Jo Smith\notes.txt' and 'pos/1.txt'.")
    "Skipped 'notes.txt' and 'pos/1.txt'."
    """
    return _FOLDERS.sub("", text)


def command_without_folders(command: str) -> str:
    """Shorten the absolute paths in each word of a shell command.

    >>> command_without_folders("sentikit evaluate --report=/tmp/out data/reviews")
    'sentikit evaluate --report=out data/reviews'
    """
    return _SHELL_WORD.sub(lambda word: without_folders(word[0]), command)
