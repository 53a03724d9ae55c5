from types import SimpleNamespace

import pytest

from fastsearch.bench import rounds


@pytest.fixture
def clock(monkeypatch):
    """A clock that moves a hundredth of a second each time it is read, and whenever a test adds to `now`."""
    state = SimpleNamespace(now=0.0)

    def perf_counter():
        state.now += 0.01
        return state.now

    monkeypatch.setattr(rounds, "time", SimpleNamespace(perf_counter=perf_counter))
    return state
