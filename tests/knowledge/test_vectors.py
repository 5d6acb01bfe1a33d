import gzip
import tracemalloc

import numpy as np
import pytest

from duanwen.errors import DuanwenError
from duanwen.formats.source import Source
from duanwen.knowledge.build import Outputs, build_lexicon
from duanwen.knowledge.vectors import filter_vectors, read_vectors
from duanwen.recognition.tagger.inputs import WordVectors

ROWS = "iphone 13 1 2\n臺北 0.5 -1e1\n上海 3 4\n台北 9 9\n的 5 6\n稻香很好 7 8\n稻香很差 0 0\n"


@pytest.fixture
def read(tmp_path):
    (tmp_path / "names.txt").write_text("iPhone13\n台北\n", "utf-8")
    outputs = Outputs.under(tmp_path)
    build_lexicon(outputs, types={}, exclude=[], name_lists=[Source(path=str(tmp_path / "names.txt"))])

    def run(content, encoding="utf-8"):
        source, output = tmp_path / "vectors.txt.gz", tmp_path / "vectors.parquet"
        source.write_bytes(gzip.compress(content.encode(encoding)))
        source = Source(path=str(source), encoding=encoding)
        filter_vectors(source, output, lexicon=outputs.lexicon, texts=["周杰伦的稻香很好", "上", "海"])
        return read_vectors(output)

    return run


@pytest.mark.parametrize(
    "content",
    [
        ROWS,
        "7 2\n" + ROWS,
        "\ufeff7 2\r\n" + ROWS.replace("\n", " \r\n\r\n"),
        ROWS.replace(" ", "\t").rstrip(),
        "7  2\n" + ROWS.replace(" ", "  ").replace("5  6", "5 \t  6"),
    ],
    ids=["bare", "count line", "windows", "tabs", "aligned"],
)
def test_words_of_the_lexicon_and_the_text_are_kept(read, content):
    words, matrix = read(content)
    assert words == ["iphone13", "台北", "的", "稻香很好"]
    assert matrix.tolist() == [[1, 2], [0.5, -10], [5, 6], [7, 8]]


def test_no_word_kept_is_said_and_still_has_the_dimension(read, caplog):
    words, matrix = read("上海 1 2 3\n")
    assert (words, matrix.shape) == ([], (0, 3))
    assert "No word of" in caplog.text


def test_the_file_has_its_own_encoding(read):
    assert read(ROWS, "gb18030")[0] == ["iphone13", "台北", "的", "稻香很好"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "word2vec text"),
        ("台北\n上海\n", "line 1: not a word followed by numbers"),
        ("2 3\n台北 1 2 3\n的 1\n", "line 3: not a word followed by 3 numbers"),
        ("台北 1 2 3\n上海 1 2 3\n的 1", "line 3: not a word followed by 3 numbers"),
        ("2 2\n台北 1 2 3\n的 4 5 6\n", "announces 2 dimensions, but its words are followed by 3"),
        ("台北 1 2\n上海 1 2\n的 0.1 -0.2 0.3 0.4\n", "line 3: not a word followed by 2 numbers"),
        ("12000000 2\n" + ROWS, "cut short: it announces 12,000,000 words and holds 7"),
        ("2 2\n的 1 2\n台北 1 nan\n", "line 3: the vector is not finite"),
    ],
)
def test_a_broken_file_is_refused(read, tmp_path, content, message):
    with pytest.raises(DuanwenError, match=message):
        read(content)
    assert not (tmp_path / "vectors.parquet").exists()


@pytest.mark.parametrize("shape", [(3, 5), (20_011, 201), (50_000, 100)])
def test_vectors_are_scaled_to_unit_variance_without_a_copy(shape):
    matrix = np.random.default_rng(0).standard_normal(shape, np.float32) * 0.3 + 0.1
    expected = matrix / matrix.std()
    tracemalloc.start()
    vectors = WordVectors([], matrix)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(vectors.matrix, expected)
    assert peak < 9 << 20


def test_a_file_is_loaded_once_until_it_changes(read, tmp_path):
    read(ROWS)
    first = WordVectors.load(tmp_path / "vectors.parquet")
    assert WordVectors.load(tmp_path / "vectors.parquet") is first
    read("的 1 2 3\n")
    assert WordVectors.load(tmp_path / "vectors.parquet").matrix.shape == (1, 3)
