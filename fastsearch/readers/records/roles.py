"""What the names of a record's fields say about their roles."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

from fastsearch.support.errors import InputError, excerpt

Record: TypeAlias = dict[str, Any]
# The names that lead to a value through nested objects.
Path: TypeAlias = tuple[str, ...]
# The field that has a role, whatever the names suggest. None: no field of this record has it.
Given: TypeAlias = Mapping[str, str | None]

_ROLES = {
    **dict.fromkeys(("grid", "puzzle", "board", "matrix"), "grid"),
    **dict.fromkeys(("words", "wordlist", "word_list"), "words"),
    **{name: name for name in ("id", "title", "key", "wrap")},
}


def role_of(name: str, given: Given | None = None) -> str | None:
    usual = _ROLES.get(name.strip().lower())
    for role, chosen in (given or {}).items():
        if chosen is not None and chosen.lower() == name.strip().lower():
            return role
    return None if given and usual in given else usual


def fits(role: str, value: Any) -> bool:
    """Whether a value can have the role. One that cannot, such as a count named `words`, is just a field."""
    if role == "key":
        return isinstance(value, list | dict) or (isinstance(value, str) and value.startswith(("[", "{")))
    kinds = {"grid": (list, str), "words": (list, str, dict), "title": (str,)}.get(role)
    return value is not None if kinds is None else isinstance(value, kinds)


def grid_rank(value: Any) -> int:
    """Beside a grid, "puzzle" is often a name. A list outranks a text of several rows, and that any other."""
    if isinstance(value, list):
        return 0 if value and isinstance(value[0], dict) else 2
    return int(isinstance(value, str) and ("\n" in value.strip() or value.count("/") > 1 or value.startswith("[")))


def names_in(record: Record, given: Given) -> dict[str, str]:
    """The field that has each role."""
    names: dict[str, str] = {}
    for name, value in record.items():
        role = role_of(name, given)
        if role is None or not fits(role, value):
            continue
        rival = names.setdefault(role, name)
        ranks = (grid_rank(value), grid_rank(record[rival])) if role == "grid" else (1, 1)
        if rival != name and ranks[0] == ranks[1] > 0:
            raise InputError(f"this object gives its {role} twice, the second time as {excerpt(name)}")
        if ranks[0] > ranks[1] or (ranks[0] == ranks[1] and rival.lower() == "puzzle"):
            names[role] = name
    return names


def other_fields(record: Record, names: Mapping[str, str], given: Given) -> Record:
    used = set(names.values())
    return {
        name: value
        for name, value in record.items()
        if name not in used and (value is not None or not role_of(name, given))
    }


def column_of(value: Any) -> list[Any]:
    """The items of a list, or of an object that labels them."""
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []


def value_at(value: Any, path: Path) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def lifted(record: Record, within: Path) -> Record:
    """The record with the objects along a path dissolved into it. An inner name hides an outer one."""
    for name in within:
        inner = record.get(name)
        record = {key: value for key, value in record.items() if key != name} | (
            inner if isinstance(inner, dict) else {}
        )
    return record
