"""A set of paths, looked up by their endings and their folders."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property


class Tree:
    """Holds files and the folders that they imply."""

    def __init__(self, files: Iterable[str]) -> None:
        self._files = sorted(files)

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """The names in each folder; the root is ""."""
        children: dict[str, list[str]] = {"": []}
        for path in self._files:
            while True:
                folder, _, name = path.rpartition("/")
                if folder in children:
                    children[folder].append(name)
                    break
                children[folder], path = [name], folder
        return children

    def below(self, folder: str) -> list[str]:
        if not folder:
            return self._files
        # "0" is the character after "/".
        return self._files[
            bisect_left(self._files, folder + "/") : bisect_left(self._files, folder + "0")
        ]

    def first_below(self, folder: str) -> str | None:
        start = f"{folder}/" if folder else ""
        at = bisect_left(self._files, start)
        return next((path for path in self._files[at : at + 1] if path.startswith(start)), None)

    def ending_in(self, ending: str) -> list[str]:
        """The files and folders whose last components are those of `ending`."""
        name = ending.rpartition("/")[2]
        paths = (f"{folder}/{name}" if folder else name for folder in self._folders.get(name, ()))
        return [path for path in paths if path == ending or path.endswith("/" + ending)]

    def ending_in_stem(self, ending: str) -> list[str]:
        """The files that end so, but for their suffix."""
        stem = ending.rpartition("/")[2]
        names = self._names_by_stem.get(stem, ()) if stem else ()
        folder = ending[: ending.rfind("/") + 1]
        return [path for name in names for path in self.ending_in(folder + name)]

    @cached_property
    def _names_by_stem(self) -> dict[str, list[str]]:
        names: defaultdict[str, list[str]] = defaultdict(list)
        for name in self._folders:
            names[name.rpartition(".")[0]].append(name)
        return names

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        folders: defaultdict[str, list[str]] = defaultdict(list)
        for folder, names in self.children.items():
            for name in names:
                folders[name].append(folder)
        return folders
