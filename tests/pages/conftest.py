import pytest

import fastsearch


@pytest.fixture
def read(tmp_path, monkeypatch):
    """The puzzles in a file of these bytes, which is named `page`."""
    monkeypatch.chdir(tmp_path)

    def puzzles_in(data):
        (tmp_path / "page").write_bytes(data)
        return list(fastsearch.read("page"))

    return puzzles_in
