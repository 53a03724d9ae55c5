"""Marks the functions that kernels call."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def helper(function: F) -> F:
    """A function that kernels call. It is inlined there, and stays plain Python for everyone else."""
    vars(function)["is_helper"] = True
    return function


def operation(function: F) -> F:
    """A helper whose body defines it, and whose compiled form is its namesake in `intrinsics`."""
    vars(function)["is_operation"] = True
    return function
