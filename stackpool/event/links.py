"""Following the links among Tasks: what comes before what, and which Tasks hang together."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

_Item = TypeVar("_Item")


def chains_of(after: Mapping[str, Iterable[str]]) -> dict[str, tuple[str, ...]]:
    """For each name, all that it comes after and then itself. `after` lists earlier names first."""
    chains: dict[str, tuple[str, ...]] = {}
    for name, earlier in after.items():
        before = (each for direct in earlier for each in chains[direct])
        chains[name] = (*dict.fromkeys(before), name)
    return chains


def linked_groups(links: Mapping[_Item, Iterable[Hashable]]) -> list[list[_Item]]:
    """The connected components of the items, where two that share a link are connected.

    The groups, and the items in each, keep the order of `links`.
    """
    groups: list[tuple[set[Hashable], set[_Item]]] = []
    for item, own_links in links.items():
        joined, members, apart = set(own_links), {item}, []
        for group in groups:
            if joined.isdisjoint(group[0]):
                apart.append(group)
            else:
                joined |= group[0]
                members |= group[1]
        groups = [*apart, (joined, members)]
    group_of = {item: number for number, (_, members) in enumerate(groups) for item in members}
    ordered: dict[int, list[_Item]] = {}
    for item in links:
        ordered.setdefault(group_of[item], []).append(item)
    return list(ordered.values())
