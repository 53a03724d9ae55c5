from types import SimpleNamespace

import pytest

from fastsearch.bench import entrants, process, rounds, runners


class Clock:
    """Each timed call takes a hundredth of a second, and whatever the strategy says that it worked or waited."""

    def __init__(self):
        self.wall = self.cpu = 0.0

    def work(self, seconds):
        self.wall, self.cpu = self.wall + seconds, self.cpu + seconds

    def wait(self, seconds):
        self.wall += seconds

    def perf_counter(self):
        # It is read twice between the readings of the processor's time.
        self.wall, self.cpu = self.wall + 0.01, self.cpu + 0.005
        return self.wall

    def process_time(self):
        return self.cpu


class NoProcess:
    def __init__(self):
        self._objects = {}

    def call(self, key, method, *arguments, timeout):
        return process.dispatch(self._objects, key, method, arguments)

    def close(self):
        pass


@pytest.fixture
def clock(monkeypatch):
    """A fake clock. The entrants run in this process so that they share it, and their memory is not measured."""
    monkeypatch.setattr(rounds, "time", fake := Clock())
    monkeypatch.setattr(entrants, "Process", NoProcess)
    monkeypatch.setattr(entrants, "cloudpickle", SimpleNamespace(dumps=lambda strategy: strategy))
    monkeypatch.setattr(runners, "load_strategy", lambda strategy: strategy)
    monkeypatch.setattr(runners, "_resident_peak", lambda work: 5_000_000)
    return fake
