import pytest

from duanwen.errors import DuanwenError
from duanwen.pipeline.config import parse_config

TITLES = "zhwiki-latest-all-titles-in-ns0.gz"


@pytest.fixture
def parse(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("train", "dump", "names", "vectors", TITLES):
        (tmp_path / name).write_text("李 B-PER\n", "gb18030")
    config = {"data": {"train": "train"}, "encoding": "gb18030"}
    return lambda **knowledge: parse_config(config | {"knowledge": knowledge}).knowledge


def test_the_encoding_of_users_files_is_not_that_of_dumps(parse):
    found = parse(wikidata="dump", wikipedia="dump", name_lists=[TITLES, "names"], word_vectors="vectors")
    sources = [*found.wikidata, found.wikipedia, *found.name_lists, found.word_vectors]
    assert [source.encoding for source in sources] == ["utf-8"] * 3 + ["gb18030"] * 2


def test_a_dump_takes_no_other_encoding(parse):
    with pytest.raises(DuanwenError, match="read as UTF-8"):
        parse(wikidata={"path": "dump", "encoding": "gbk"})
