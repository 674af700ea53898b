"""Opening a fight, and keeping it on disk after every step without erasing anything else."""

import json
from pathlib import Path
from typing import Any

from stackpool.bridge.changes import SavedFight, changed, is_saved_fight, read_fight
from stackpool.cli.companion.saving import KeptFile
from stackpool.solver.errors import InputError
from stackpool.solver.files import write_numbered
from stackpool.terminal import complain, tell


def save_path(source: Path, save: Path | None) -> Path:
    """Where the fight that begins from `source` is saved."""
    path = save or (source if is_saved_fight(source) else source.with_suffix(".fight.json"))
    if not is_saved_fight(path):
        raise InputError("bad-file", "save", f"End the name of {path} with .json.")
    return path


class FightFile:
    """`fight` holds the steps so far. Nothing is written until `begin` is called."""

    def __init__(self, source: Path, changes: dict[str, Any], save: Path | None, new: bool) -> None:
        path = save_path(source, save)
        self._kept = KeptFile(path, path.read_bytes() if path.is_file() else None)
        self._new, self.fight = new, read_fight(source)
        in_place = path.exists() and path.samefile(source)
        steps, log = self.fight
        if new or (changes and not is_saved_fight(source)):
            self.fight = SavedFight([changed(steps[0], changes).source], [[]])
        elif changes:
            steps.append(changed(steps[-1], changes).source)
            log.append([f"Set {'; '.join(changes['set'])}"])
        # What --set changes is for this call alone, so it must not reach the fight's own file.
        self._apart = in_place and bool(changes) and not new

        saved = read_fight(path) if path.exists() and not (new or in_place) else None
        if saved and len(saved.steps) > 1:  # With no step taken, there is no fight to lose.
            begun = json.loads(str(self.fight))["steps"]
            if saved.steps[: len(begun)] != begun:
                message = (
                    f"{path} holds a fight that began otherwise than this one. Go on with"
                    f" `stackpool bridge fight {path}`, or begin again with --new."
                )
                raise InputError("file-exists", "save", message)
            self.fight, in_place = saved, True
        self._on_disk = in_place and not new

    @property
    def path(self) -> Path:
        return self._kept.path

    @property
    def whereabouts(self) -> str:
        """A sentence that says where the steps are."""
        if self._apart:
            return f"--set leaves {self.path} as it is. Any further step is saved in a copy."
        return f"Each step is saved in {self.path}."

    def begin(self) -> None:
        if self._new and self._kept.content is not None:
            tell(f"The earlier fight is kept as {write_numbered(self.path, self._kept.content)}.")
        if not self._on_disk:
            self._save()

    def add(self, tables: dict[str, Any], lines: list[str]) -> None:
        self.fight.steps.append(tables)
        self.fight.log.append(lines)
        self._save()

    def take_back(self) -> list[str]:
        """Drop the last step, and return its lines of the log."""
        self.fight.steps.pop()
        lines = self.fight.log.pop()
        self._save()
        return lines

    def _save(self) -> None:
        """Where the file may not be replaced, the fight goes on in a new one beside it."""
        text = str(self.fight)
        if not self._apart:
            try:
                return self._kept.save(text)
            except InputError as refusal:
                complain(refusal)
        self._kept, self._apart = KeptFile(write_numbered(self.path, text), text.encode()), False
        return complain(f"From here on, this fight is saved in {self.path}.")
