"""What went wrong in an export, by the name of the object at fault."""

from __future__ import annotations

from bpy.types import ID


class ExportError(Exception):
    """The export was refused, and no file was changed. Each line of the message is one cause."""


class Problems:
    """Each is kept once, however many instances of its object there are."""

    def __init__(self) -> None:
        self._warnings: dict[str, None] = {}
        self._errors: dict[str, None] = {}

    @property
    def warnings(self) -> list[str]:
        return list(self._warnings)

    def warn(self, culprit: ID, text: str) -> None:
        self._warnings[f'"{culprit.name}": {text}'] = None

    def refuse(self, culprit: ID, text: str) -> None:
        self._errors[f'"{culprit.name}": {text}'] = None

    def raise_refusals(self) -> None:
        if self._errors:
            raise ExportError("\n".join(self._errors))
