"""The files of an export. They are made in a hidden folder, and replace the old ones all together or not at all."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from .problems import ExportError
from .space import Json

EXTENSION = ".world.json"


def with_extension(path: str) -> str:
    for ending in (EXTENSION, ".json", ".world", ".blend"):
        if path.lower().endswith(ending):
            return path[: -len(ending)] + EXTENSION
    return path + EXTENSION


class Output:
    def __init__(self, target: Path, drafts: Path) -> None:
        self.stem = target.name[: -len(EXTENSION)]
        self._target = target
        self._drafts = drafts
        self._names: list[str] = []

    def side_file(self, ending: str) -> tuple[Path, str]:
        """Where to write a file of the world's, and its URL. `.world` keeps its name clear of the user's files."""
        name = f"{self.stem}.world{ending}"
        if name not in self._names:
            self._names.append(name)
        return self._drafts / name, name.replace("%", quote("%"))

    def finish(self, world: Json) -> None:
        (self._drafts / self._target.name).write_text(
            json.dumps(world, indent=1, ensure_ascii=False, allow_nan=False) + "\n", "utf-8"
        )
        names = [*self._names, self._target.name]
        for name in names:
            with open(self._drafts / name, "r+b") as draft:
                os.fsync(draft.fileno())
        self._replace(names)

    def _replace(self, names: list[str]) -> None:
        folder, old = self._target.parent, self._drafts / "old"
        old.mkdir()
        for name in names[:-1]:
            if (folder / name).is_file():
                shutil.copy2(folder / name, old / name)
        done: list[str] = []
        try:
            for name in names:
                os.replace(self._drafts / name, folder / name)
                done.append(name)
        except OSError:
            for name in done:
                if (old / name).exists():
                    os.replace(old / name, folder / name)
                else:
                    (folder / name).unlink()
            raise


@contextmanager
def output_to(path: str) -> Iterator[Output]:
    target = Path(path).absolute()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".cyclorama-", dir=target.parent) as drafts:
            yield Output(target, Path(drafts))
    except OSError as error:
        raise ExportError(f"{target} cannot be written ({error.strerror}). Choose another place.") from error
