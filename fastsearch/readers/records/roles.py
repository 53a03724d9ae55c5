"""What the name of a record's field, and the kind of its value, say about its role."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import Any, TypeAlias

from fastsearch.support.errors import InputError, excerpt

Record: TypeAlias = dict[str, Any]
# The names that lead to a value through nested objects.
Path: TypeAlias = tuple[str, ...]
# Roles, each with the name that --field gives it.
Given: TypeAlias = tuple[tuple[str, str], ...]

# The kinds of value. An absent one is NULL. SPELLED is a text that spells a list or an object, as a table's cell may.
NULL, OTHER, TEXT, SPELLED, LIST, OBJECT = range(6)
KINDS_FOR = {
    "grid": (TEXT, SPELLED, LIST),
    "words": (TEXT, SPELLED, LIST, OBJECT),
    "title": (TEXT, SPELLED),
    "key": (SPELLED, LIST, OBJECT),
    **dict.fromkeys(("id", "wrap"), (OTHER, TEXT, SPELLED, LIST, OBJECT)),
}
# The sizes that must agree with the grid. A width, a height or a size may be a picture's.
STATED_SIZES = {"rows": "rows", "columns": "columns", "cols": "columns"}
# This bounds the work on a record of very many fields.
MOST_FIELDS = 256
_ROLES = {
    **dict.fromkeys(("grid", "puzzle", "board", "matrix"), "grid"),
    **dict.fromkeys(("words", "wordlist", "word_list"), "words"),
    **{name: name for name in ("id", "title", "key", "wrap")},
}


def kind_of(value: Any) -> int:
    if isinstance(value, str):
        return SPELLED if value.startswith(("[", "{")) else TEXT
    return NULL if value is None else LIST if isinstance(value, list) else OBJECT if isinstance(value, dict) else OTHER


@lru_cache(1 << 10)
def role_of(name: str, given: Given = ()) -> str | None:
    usual = _ROLES.get(name.strip().lower())
    chosen = (role for role, other in given if other.lower() == name.strip().lower())
    return next(chosen, None if usual in dict(given) else usual)


def has_role(role: str, name: str, value: Any, given: Given) -> bool:
    """A value of the wrong kind, such as a count named `words`, is just a field."""
    return role_of(name, given) == role and kind_of(value) in KINDS_FOR[role]


@lru_cache(1 << 10)
def may_name_key(name: str) -> bool:
    """Such a field may as well hold the words or an answer grid, so only its value tells."""
    names = r"(word|answer)?(answers?|solutions?|placements|positions|locations|key)|placedwords"
    return re.fullmatch(names, re.sub(r"[\W_]", "", name.lower())) is not None


def roles_among(kinds: Mapping[Path, int], given: Given) -> dict[str, Path]:
    """The field that has each role but the grid's. An inner one hides an outer one, which comes first."""
    roles: dict[str, Path] = {}
    for path, kind in kinds.items():
        role = role_of(path[-1], given)
        if role and role != "grid" and kind in KINDS_FOR[role]:
            if len(roles.get(role, ())) == len(path):
                raise given_twice(role, path)
            roles[role] = path
    return roles


def given_twice(role: str, path: Path) -> InputError:
    return InputError(f"this object gives its {role} twice, the second time as {excerpt(path[-1])}")


def fields_of(record: Record) -> dict[Path, Any]:
    """The values in a record and in the objects nested in it, the outer ones first."""
    fields: list[tuple[Path, Any]] = [((name,), value) for name, value in record.items()]
    for path, value in fields:
        if isinstance(value, dict) and len(fields) < MOST_FIELDS:
            fields += (((*path, name), inner) for name, inner in islice(value.items(), MOST_FIELDS))
    return dict(fields)


def value_at(value: Any, path: Path) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value
