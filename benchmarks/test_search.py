"""The engines beside the peers. The unit of work is a cell, or for building, a word.

An engine goes from the array to ordered results. A peer is charged only for its library's own work: it gets its
lines laid out, and its hits are mapped to cells off the clock.
"""

from functools import partial

import ahocorasick
import pytest

from benchmarks.earlier import SelfTimed
from benchmarks.workloads import SHARED, Workload, own_lists
from fastsearch import Solver
from fastsearch.bench.peers import PEERS, LineSearch, Matcher
from fastsearch.bench.rounds import clocked

COMPILED = ("auto", "per-cell", "aho-corasick-jit")
# The naive scan gets about this many pairs of a cell and a word, and pyahocorasick this many cells.
NAIVE_PAIRS, SAMPLE_CELLS = 1_000_000, 250_000


def pyahocorasick(words):
    automaton = ahocorasick.Automaton(ahocorasick.STORE_INTS)
    for index, word in enumerate(words):
        automaton.add_word(word, index)
    automaton.make_automaton()
    return lambda text: list(automaton.iter(text))


def pyahocorasick_on_bytes(patterns):
    scan = pyahocorasick(map(bytes.decode, patterns))
    return lambda text: scan(text.decode())


MATCHERS = {name: peer.matcher() for name, peer in PEERS.items()}
# Its hits end at their last byte, not after it: a word's cells come out one off, but the count holds.
MATCHERS["pyahocorasick"] = Matcher(pyahocorasick_on_bytes, 1, 0)


def opening(grids, cells):
    side = min(grids.shape[1], int(cells**0.5))
    return grids[: max(1, cells // side**2), :side, :side].copy()


class Contest:
    """One workload, and the indexes that have been built for it."""

    def __init__(self, name, scale):
        self.name, (self.grids, self.words) = name, SHARED[name].make(scale)
        self._searches = {}

    def build_engine(self, engine):
        solver = Solver(self.words, engine=engine)
        # Some tables are built by the first search.
        solver.search(self.grids[:1, :4, :4])
        return solver

    def engine(self, engine, grids):
        """A search that gives a function which counts the occurrences, so that they are freed off the clock."""
        search = partial(Solver(self.words, engine=engine).search, grids)
        search()
        return lambda: search().__len__

    def build_peer(self, peer, reverse):
        seconds = []

        def build(patterns):
            scan, taken = clocked(partial(MATCHERS[peer].build, patterns))
            seconds.append(taken.wall)
            return scan

        search = LineSearch(MATCHERS[peer]._replace(build=build), self.words, reverse=reverse)
        self._searches[peer, reverse] = search
        return SelfTimed(search, *seconds)

    def peer(self, peer, reverse, grids):
        """Likewise, a scan of the grids' lines."""
        search = self._searches.get((peer, reverse)) or self.build_peer(peer, reverse).result
        text = search.text_of(grids)
        return lambda: partial(count_of, search, search.scan(text), grids)

    def peer_at_its_best(self, peer):
        """Four directions and the reversed words are half the text and twice the patterns. A heat tells if it helps."""
        sample = opening(self.grids, SAMPLE_CELLS)
        scans = {reverse: self.peer(peer, reverse, sample) for reverse in (True, False)}
        heats = [(clocked(scan)[1], reverse) for _ in range(5) for reverse, scan in scans.items()]
        reverse = min(heats)[1]
        return f"{peer}, {'four' if reverse else 'eight'} directions", self.peer(peer, reverse, self.grids)


def count_of(search, hits, grids):
    return len(search.occurrences(hits, grids.shape[1:])[0])


def counts(results):
    return {result() if callable(result) else result for result in results.values()}


@pytest.fixture(scope="module", params=SHARED)
def contest(request, scale):
    return Contest(request.param, scale)


def test_building(contest, in_turns):
    """The peers index the words alone. With the reverses they take about twice as long."""
    builds = {engine: partial(contest.build_engine, engine) for engine in COMPILED[1:]}
    # The first build loads kernels.
    for build in builds.values():
        build()
    builds |= {peer: partial(contest.build_peer, peer, False) for peer in MATCHERS}
    built = in_turns(f"build: {contest.name}", builds, len(contest.words), 1 if len(contest.words) > 10_000 else 5)
    sample = opening(contest.grids, 5000)
    found = {engine: len(built[engine].search(sample)) for engine in COMPILED[1:]}
    assert len(counts(found | {peer: contest.peer(peer, False, sample)() for peer in MATCHERS})) == 1


@pytest.mark.headline
def test_against_the_peers(contest, earlier, in_turns):
    searches = {engine: contest.engine(engine, contest.grids) for engine in COMPILED}
    searches |= dict(map(contest.peer_at_its_best, PEERS))
    searches |= {old.name: old.searcher(contest.grids, contest.words) for old in earlier}
    assert len(counts(in_turns(f"search: {contest.name}", searches, contest.grids.size, 7))) == 1


def test_the_slow_ones_on_samples(contest, in_turns, scale):
    sample = opening(contest.grids, int(SAMPLE_CELLS * scale))
    corner = opening(contest.grids, max(16, int(NAIVE_PAIRS * scale) // len(contest.words)))
    naive = Solver(contest.words, engine="naive")
    searches = {
        "aho-corasick": contest.engine("aho-corasick", sample),
        "pyahocorasick, four directions": contest.peer("pyahocorasick", True, sample),
    }
    label = "naive, on {:,} of {}x{}".format(*corner.shape)
    work = dict.fromkeys(searches, sample.size) | {label: corner.size}
    found = in_turns(f"samples: {contest.name}", searches | {label: lambda: len(naive.search(corner))}, work, 3)
    assert found.pop(label) == contest.peer("pyahocorasick", True, corner)()()
    assert len(counts(found)) == 1


def test_threads(contest, in_turns):
    time_threads(contest.name, contest.grids, contest.words, in_turns, 15)


@pytest.mark.parametrize("size", [Workload(400_000, 15, 1000), Workload(1, 10_000, 10_000)], ids=str)
def test_threads_on_a_large_job(size, in_turns, scale):
    name = f"{size.grids:,} of {size.side}x{size.side}, {size.words:,} words"
    time_threads(name, *size.make(scale), in_turns, 5)


def time_threads(name, grids, words, in_turns, rounds):
    searches = {f"{jobs}": partial(Solver(words, jobs=jobs).search, grids) for jobs in (1, 2)}
    count = len(Solver(words, engine="aho-corasick-jit").search(grids))
    for search in searches.values():
        search()
    assert list(map(len, in_turns(f"threads: {name}", searches, grids.size, rounds).values())) == [count, count]


def find_all(words, text):
    hits = []
    for word in words:
        place = text.find(word)
        while place >= 0:
            hits.append((word, place))
            place = text.find(word, place + 1)
    return hits


def test_own_words(earlier, in_turns, scale):
    """The rivals get their lines laid out here too, but must take in each puzzle's words."""
    grids, lists = own_lists(max(4, int(10_000 * scale)))
    # Any word as short as the shortest gives the same lines.
    lines = LineSearch(MATCHERS["pyahocorasick"], ["FOUR"], reverse=False)
    texts, solver = [lines.text_of(grid[None]).decode() for grid in grids], Solver()
    searches = {
        "auto": lambda: len(solver.search(grids, lists)),
        "str.find": lambda: sum(map(len, map(find_all, lists, texts))),
        "pyahocorasick": lambda: sum(len(pyahocorasick(words)(text)) for words, text in zip(lists, texts, strict=True)),
    }
    searches |= {old.name: old.searcher(grids, lists=lists) for old in earlier}
    searches["auto"]()
    assert len(counts(in_turns("search: 15x15, own 20 words", searches, grids.size, 5))) == 1
