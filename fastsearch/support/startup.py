"""Cheaper forms of what modules define on import, which is most of a small job's time."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any, AnyStr, TypeVar, cast, dataclass_transform

T = TypeVar("T")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """A dataclass with only `__init__`, since each method is compiled apart. It is mypy that keeps it unchanged."""
    return dataclass(eq=False, repr=False)(cls)


def pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """A regular expression that is compiled when it is first used."""
    return cast(re.Pattern[AnyStr], _LazyPattern(source, flags))


class _LazyPattern:
    def __init__(self, source: Any, flags: int) -> None:
        self._given = source, flags

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, getattr(re.compile(*self._given), name))
