"""The engines beside the peers, on one thread. The unit of work is a cell, or for building, a word."""

from functools import cache, partial

import pytest

from benchmarks.peers import PEERS, pyahocorasick
from benchmarks.workloads import SHARED, Workload, extracted, own_lists
from fastsearch import Solver

ENGINES = ("auto", "per-cell", "aho-corasick-jit", "aho-corasick")
# The naive scan gets about this many pairs of a cell and a word.
NAIVE_PAIRS = 5_000_000


def reference_count(grids, words):
    return len(pyahocorasick(words)(extracted(grids).tobytes().decode()))


@cache
def workload(name, scale):
    grids, words = SHARED[name].make(scale)
    return grids, words, reference_count(grids, words)


@pytest.mark.parametrize("name", SHARED)
class TestSharedWords:
    @pytest.mark.parametrize("engine", ENGINES)
    def test_engine(self, name, engine, timed, scale):
        grids, words, count = workload(name, scale)
        solver = Solver(words, engine=engine)
        solver.search(grids[:1, :15, :15])
        rounds = 2 if engine == "aho-corasick" else 40
        assert len(timed(f"search: {name}", engine, lambda: solver.search(grids), grids.size, rounds)) == count

    @pytest.mark.parametrize("peer", PEERS)
    def test_peer(self, name, peer, timed, scale):
        grids, words, count = workload(name, scale)
        build, as_text = PEERS[peer]
        search, text = build(words), as_text(extracted(grids).tobytes())
        assert len(timed(f"search: {name}", peer, lambda: search(text), grids.size, 10)) == count

    @pytest.mark.parametrize("peer", [peer for peer in PEERS if peer != "pyahocorasick"])
    def test_peer_with_reversed_words(self, name, peer, timed, scale):
        """Half the text and twice the words. A palindrome, or a word listed with its reverse, is one hit for two."""
        grids, words, count = workload(name, scale)
        listed, patterns = set(words), list(dict.fromkeys([*words, *(word[::-1] for word in words)]))
        search, text = PEERS[peer][0](patterns), extracted(grids, 4).tobytes()
        hits = timed(f"search: {name}", f"{peer}, four directions", lambda: search(text), grids.size, 10)
        found = (patterns[hit[2 if peer == "daachorse" else 0]] for hit in hits)
        assert sum((word in listed) + (word[::-1] in listed) for word in found) == count

    def test_naive_on_a_sample(self, name, timed, scale):
        grids, words, _ = workload(name, scale)
        cells = max(25, int(NAIVE_PAIRS * scale) // len(words))
        side = min(grids.shape[1], int(cells**0.5))
        sample, solver = grids[: max(1, cells // side**2), :side, :side], Solver(words, engine="naive")
        label = f"naive, on {len(sample):,} of {side}x{side}"
        found = timed(f"search: {name}", label, lambda: solver.search(sample), sample.size, 1)
        assert len(found) == reference_count(sample, words)

    @pytest.mark.parametrize("builder", [*ENGINES[1:], *PEERS])
    def test_building(self, name, builder, timed, scale):
        grids, words, _ = workload(name, scale)
        sample = grids[:20, :50, :50]

        def build():
            if builder in PEERS:
                make, as_text = PEERS[builder]
                search = make(words)
                return lambda: search(as_text(extracted(sample).tobytes()))
            solver = Solver(words, engine=builder)
            # Some tables are built by the first search.
            solver.search(grids[:1, :4, :4])
            return lambda: solver.search(sample)

        search = timed(f"build: {name}", builder, build, len(words), 1 if builder == "hyperscan" else 2)
        assert len(search()) == reference_count(sample, words)


@cache
def book(scale):
    grids, lists = own_lists(max(4, int(20_000 * scale)))
    texts = [lines.tobytes().decode() for lines in extracted(grids)]
    return (
        grids,
        lists,
        texts,
        [len(pyahocorasick(words)(text)) for words, text in zip(lists, texts, strict=True)],
    )


def find_all(words, text):
    hits = []
    for word in words:
        place = text.find(word)
        while place >= 0:
            hits.append((word, place))
            place = text.find(word, place + 1)
    return hits


@pytest.mark.parametrize("engine", [*ENGINES, "naive"])
def test_own_words(engine, timed, scale):
    grids, lists, _, counts = book(scale)
    size = len(grids) if engine in ENGINES[:2] else max(2, len(grids) // 40)
    solver, label = Solver(engine=engine), engine if size == len(grids) else f"{engine}, on {size:,}"
    grids, lists = grids[:size], lists[:size]
    solver.search(grids[:2], lists[:2])
    found = timed("search: 15x15, own 20 words", label, lambda: solver.search(grids, lists), grids.size, 7)
    assert len(found) == sum(counts[:size])


@pytest.mark.parametrize("peer", ["pyahocorasick", "str.find"])
def test_own_words_with_a_peer(peer, timed, scale):
    """They get their lines extracted here too, but must take in each puzzle's words."""
    grids, lists, texts, counts = book(scale)
    search = find_all if peer == "str.find" else lambda words, text: pyahocorasick(words)(text)
    found = timed("search: 15x15, own 20 words", peer, lambda: list(map(len, map(search, lists, texts))), grids.size)
    assert found == counts


LARGE = {
    "400,000 of 15x15, 1,000 words": Workload(400_000, 15, 1000),
    "10000x10000, 10,000 words": Workload(1, 10_000, 10_000),
}


@cache
def large_workload(name, scale):
    grids, words = LARGE[name].make(scale)
    return grids, words, len(Solver(words, engine="aho-corasick-jit").search(grids))


@pytest.mark.parametrize("name", [*list(SHARED)[1:], *LARGE])
def test_threads(name, in_turns, scale):
    grids, words, count = (workload if name in SHARED else large_workload)(name, scale)
    searches = {f"{jobs}": partial(Solver(words, jobs=jobs).search, grids) for jobs in (1, 2)}
    found = in_turns(f"threads: {name}", searches, grids.size, 60 if name in SHARED else 20)
    assert list(map(len, found.values())) == [count, count]
