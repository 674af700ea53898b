"""Station sheets, as PDF, HTML or Markdown."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

from stackpool.app.bridge.pages import Page, page
from stackpool.solver.bridge.changes import Source, changed
from stackpool.solver.bridge.reading import read_list, read_name
from stackpool.solver.bridge.rules import STATIONS
from stackpool.solver.errors import InputError
from stackpool.solver.files import write_whole

PAPERS = {"a4": "a4", "letter": "us-letter"}


@dataclass(frozen=True)
class Sheets:
    pages: tuple[Page, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"schema": 1, "pages": [asdict(page) for page in self.pages]}

    def pdf(self, paper: str = "a4") -> bytes:
        import typst

        size = PAPERS[read_name(paper, "paper", "paper", PAPERS)]
        inputs = {"sheets": json.dumps(self.to_dict()), "paper": size}
        document = typst.compile(_template("sheets.typ").encode(), sys_inputs=inputs)
        assert isinstance(document, bytes)
        return document

    def html(self) -> str:
        return self._fill("sheets.html", autoescape=True)

    def markdown(self) -> str:
        return self._fill("sheets.md", finalize=_escape_markdown)

    def _fill(self, name: str, **options: Any) -> str:
        from jinja2 import Template

        template = Template(_template(name), trim_blocks=True, lstrip_blocks=True, **options)
        return str(template.render(pages=self.pages))

    def save(self, path: str | PathLike[str], paper: str = "a4", overwrite: bool = False) -> None:
        """The format follows the name's ending: .pdf, .html or .md."""
        path = Path(path)
        formats: dict[str, Callable[[], str | bytes]]
        formats = {".pdf": lambda: self.pdf(paper), ".html": self.html, ".md": self.markdown}
        if path.suffix.lower() not in formats:
            message = f"Cannot tell the format of {path}. End its name with .pdf, .html or .md."
            raise InputError("bad-file", "out", message)
        if path.exists() and not overwrite:
            message = f"{path} exists. Choose another name, or replace it with --force."
            raise InputError("file-exists", "out", message)
        write_whole(path, formats[path.suffix.lower()]())


def sheet(scenario: Source, /, stations: str | Sequence[str] = (), **changes: Any) -> Sheets:
    """A page for each officer at each of these stations, or at every station."""
    crew = changed(scenario, changes)
    wanted = [read_name(name, "stations", "station", STATIONS) for name in read_list(stations)]
    for station in wanted:
        if not any(station in officer.stations for officer in crew.officers):
            message = f"No officer in the file has the {station} station."
            raise InputError("empty-station", "stations", message)
    return Sheets(
        tuple(
            page(crew, officer, station)
            for station in dict.fromkeys(wanted or STATIONS)
            for officer in crew.officers
            if station in officer.stations
        )
    )


def _template(name: str) -> str:
    return files("stackpool.app.bridge").joinpath(name).read_text(encoding="utf-8")


def _escape_markdown(text: object) -> str:
    return re.sub(r"[\\`*_\[\]<>|#&~$]", r"\\\g<0>", str(text))
