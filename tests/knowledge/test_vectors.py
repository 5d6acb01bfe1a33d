import gzip

import pytest

from duanwen.errors import DuanwenError
from duanwen.formats.source import Source
from duanwen.knowledge.build import Outputs, build_lexicon
from duanwen.knowledge.vectors import filter_vectors, read_vectors

ROWS = "iphone 13 1 2\n臺北 0.5 -1e1\n上海 3 4\n台北 9 9\n的 5 6\n稻香很好 7 8\n稻香很差 0 0\n"


@pytest.fixture
def read(tmp_path):
    (tmp_path / "names.txt").write_text("iPhone13\n台北\n", "utf-8")
    outputs = Outputs.under(tmp_path)
    build_lexicon(outputs, types={}, exclude=[], name_lists=[Source(path=str(tmp_path / "names.txt"))])

    def run(content):
        source, output = tmp_path / "vectors.txt.gz", tmp_path / "vectors.parquet"
        source.write_bytes(gzip.compress(content.encode()))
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
    ],
    ids=["bare", "count line", "windows", "tabs"],
)
def test_words_of_the_lexicon_and_the_text_are_kept(read, content):
    words, matrix = read(content)
    assert words == ["iphone13", "台北", "的", "稻香很好"]
    assert matrix.tolist() == [[1, 2], [0.5, -10], [5, 6], [7, 8]]


def test_no_word_kept_still_has_the_dimension(read):
    words, matrix = read("上海 1 2 3\n")
    assert (words, matrix.shape) == ([], (0, 3))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "word2vec text"),
        ("台北\n上海\n", "line 1: not a word followed by numbers"),
        ("2 3\n台北 1 2 3\n的 1\n", "line 3: not a word followed by 3 numbers"),
        ("台北 1 2 3\n上海 1 2 3\n的 1", "line 3: not a word followed by 3 numbers"),
        ("2 2\n的 1 2\n台北 1 nan\n", "line 3: the vector is not finite"),
    ],
)
def test_a_broken_file_is_refused(read, tmp_path, content, message):
    with pytest.raises(DuanwenError, match=message):
        read(content)
    assert not (tmp_path / "vectors.parquet").exists()


def test_a_file_shorter_than_it_says_is_reported(read, caplog):
    read("12000000 2\n" + ROWS)
    assert "announces 12,000,000 words and holds 7" in caplog.text
