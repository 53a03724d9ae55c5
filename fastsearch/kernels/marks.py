"""Marks the functions that kernels may call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

HELPERS: set[Callable[..., Any]] = set()
OPERATIONS: set[Callable[..., Any]] = set()


def helper(function: F) -> F:
    """A function that kernels call. It is inlined there, and stays plain Python for everyone else."""
    HELPERS.add(function)
    return function


def operation(function: F) -> F:
    """A helper whose body defines it, and whose compiled form is its namesake in `intrinsics`."""
    OPERATIONS.add(function)
    return function
