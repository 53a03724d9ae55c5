"""Other multi-pattern matchers. Each builds a function that lists every hit in one text of extracted lines."""

import ahocorasick
import ahocorasick_rs
import daachorse
import hyperscan


def pyahocorasick(words):
    automaton = ahocorasick.Automaton(ahocorasick.STORE_INTS)
    for index, word in enumerate(words):
        automaton.add_word(word, index)
    automaton.make_automaton()
    return lambda text: list(automaton.iter(text))


def ahocorasick_rust(words):
    patterns = [word.encode() for word in words]
    automaton = ahocorasick_rs.BytesAhoCorasick(patterns, implementation=ahocorasick_rs.Implementation.DFA)
    return lambda text: automaton.find_matches_as_indexes(text, overlapping=True)


def double_array(words):
    return daachorse.DoubleArrayAhoCorasick([word.encode() for word in words]).find_overlapping


def hyperscan_literals(words):
    database = hyperscan.Database()
    database.compile([word.encode() for word in words], ids=list(range(len(words))), flags=0, literal=True)

    def search(text):
        hits = []
        database.scan(text, match_event_handler=lambda word, start, end, flags, context: hits.append((word, end)))
        return hits

    return search


# Each with the type of text that it takes.
PEERS = {
    "pyahocorasick": (pyahocorasick, bytes.decode),
    "ahocorasick-rs": (ahocorasick_rust, bytes),
    "daachorse": (double_array, bytes),
    "hyperscan": (hyperscan_literals, bytes),
}
