"""Searches git's index as plain bytes, which takes far less time than starting git.

The index lists the path of each tracked file. If `.graphy/` is nowhere in its bytes, git tracks
nothing in that folder. If it is there, it may be part of another path, and git must be asked.
"""

import os
from contextlib import suppress

_PLAIN_HEADERS = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")  # later versions abbreviate the paths


class GitIndex:
    def __init__(self, git_folder: str | os.PathLike[str]) -> None:
        self.data = b""  # where there is no index that can be read
        self._folder = git_folder
        path = os.path.join(git_folder, "index")
        if os.path.isfile(path):  # reading a pipe would never end
            with suppress(OSError), open(path, "rb") as stream:
                self.data = stream.read()

    def may_hold(self, *texts: str) -> bool:
        """False only if no path has one of these in it, in any case. `\\0` marks a path's end."""
        if not self.data.startswith(_PLAIN_HEADERS) or self._may_be_split():
            return True
        lowered = self.data.lower()
        return any(text.lower().encode() in lowered for text in texts)

    def _may_be_split(self) -> bool:
        """Git can keep most of the paths in a second file."""
        try:
            names = os.listdir(self._folder)
        except OSError:
            return True
        return any(name.lower().startswith("sharedindex.") for name in names)
