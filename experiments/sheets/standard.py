"""Remakes the standard deck's entries: `python -m stackpool.experiments.sheets.standard`.

Name targets after it to remake only those.
"""

import json
import sys

from stackpool.experiments.sheets.making import measured_entry
from stackpool.experiments.sheets.search import search
from stackpool.solver.deck import STANDARD
from stackpool.solver.files import write_whole
from stackpool.solver.targets import Target, parse_target
from stackpool.strategies.sheet.entries import STANDARD_ENTRIES
from stackpool.strategies.sheet.rules import RuleList

EFFORT, GAMES = 4, 1_000_000


def main(names: list[str]) -> None:
    entries = json.loads(STANDARD_ENTRIES.read_bytes()) if names else {}
    for target in map(parse_target, names) if names else Target:
        print(f"Making the entry for {target.phrase}", flush=True)
        blanks = (RuleList(target, tracks_discards=tracks) for tracks in (True, False))
        full, short = (search(STANDARD, blank, effort=EFFORT) for blank in blanks)
        entries[str(target)] = measured_entry(STANDARD, full, short, GAMES).to_dict()
    write_whole(STANDARD_ENTRIES, json.dumps(entries, indent=1) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
