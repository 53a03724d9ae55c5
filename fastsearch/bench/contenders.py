"""From the entries of `--engine` to what is timed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import count
from typing import TypeAlias

from fastsearch.bench.entrants import Contender, EngineEntrant
from fastsearch.bench.loading import load_strategy
from fastsearch.bench.peers import PEERS, PeerEntrant, check_peer
from fastsearch.bench.strategies import StrategyEntrant
from fastsearch.bench.tasks import Strategy
from fastsearch.engines.choose import ENGINES, check_engine
from fastsearch.puzzle.rules import Rules, require_choice
from fastsearch.support.errors import UsageError

Entry: TypeAlias = str | Strategy
Entries: TypeAlias = Entry | Iterable[Entry]


def contenders_for(entries: Entries | None, rules: Rules) -> list[Contender]:
    """Raises UsageError for one that is not there, or that cannot serve the rules."""
    if isinstance(entries, Mapping):
        raise UsageError("engines is a list of names and functions; a function goes by its __name__")
    contenders: dict[str, Contender] = {}
    for entry in dict.fromkeys([entries] if isinstance(entries, str) or callable(entries) else entries or ()):
        if isinstance(entry, str):
            contender = _named(entry, rules)
        elif callable(entry):
            contender = Contender(_free_name(entry, [*contenders, "auto", *ENGINES, *PEERS]), _entering(entry))
        else:
            raise UsageError(f"{entry!r:.60} is neither the name of an engine nor a strategy")
        contenders[contender.name] = contender
    return list(contenders.values()) or [Contender(name, EngineEntrant, named=False) for name in ENGINES]


def _named(name: str, rules: Rules) -> Contender:
    if ":" in name:
        return Contender(name, _entering(load_strategy(name)))
    require_choice("--engine", name, ("auto", *ENGINES, *PEERS, "FILE.py:NAME", "module:NAME"))
    (check_peer if name in PEERS else check_engine)(name, rules)
    return Contender(name, PeerEntrant if name in PEERS else EngineEntrant)


def _entering(strategy: Strategy) -> partial[StrategyEntrant]:
    return partial(StrategyEntrant, strategy)


def _free_name(strategy: Strategy, taken: list[str]) -> str:
    function = strategy.func if isinstance(strategy, partial) else strategy
    name: str = getattr(strategy, "__name__", None) or getattr(function, "__name__", type(function).__name__)
    if isinstance(strategy, partial) and strategy.keywords:
        name += f"({', '.join(f'{key}={value!r:.20}' for key, value in strategy.keywords.items())})"
    names = (name if number == 1 else f"{name} #{number}" for number in count(1))
    return next(name for name in names if name not in taken)
