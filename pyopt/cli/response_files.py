"""`@FILE` on the command line stands for the words in that file, as it does for LLVM's tools."""

from __future__ import annotations

import os
from collections.abc import Iterable

from pyopt.cli.files import FileError, failing_as

_MOST_CHARACTERS = 1 << 20


def expand_response_files(words: Iterable[str], within: tuple[str, ...] = ()) -> list[str]:
    """`within` holds the files that are being expanded. An `@word` that names no file stays as it is."""
    expanded: list[str] = []
    for word in words:
        if not word.startswith("@") or not os.path.exists(path := word[1:]):
            expanded.append(word)
        elif (real_path := os.path.realpath(path)) in within:
            raise FileError(f"the response file '{path}' includes itself")
        else:
            expanded += expand_response_files(_words_in(path), (*within, real_path))
    return expanded


def _words_in(path: str) -> list[str]:
    import shlex

    action = f"cannot read the response file '{path}'"
    with failing_as(action), open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        text = file.read(_MOST_CHARACTERS + 1)
    if len(text) > _MOST_CHARACTERS:
        raise FileError(f"{action}: it is larger than the limit of {_MOST_CHARACTERS >> 20} MiB")
    if "\0" in text:
        raise FileError(f"{action}: it is not UTF-8 text")
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters, words.escapedquotes = True, "", words.quotes
    words.escape = "" if os.name == "nt" else "\\"  # Windows has it in every path.
    try:
        return [word for word in words if word]
    except ValueError:
        raise FileError(f"{action}: it ends inside quotes, or with a backslash") from None
