import gzip

import pytest

from duanwen.errors import DuanwenError
from duanwen.formats.name_lists import read_names

CLEAN = "周杰伦\tPER\nParis, Texas\tCW\n1984\tCW\n"


@pytest.fixture
def read(tmp_path):
    def run(content, name="names.tsv", encoding="utf-8"):
        data = content.encode(encoding)
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return list(read_names(tmp_path / name, encoding))

    return run


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", CLEAN),
        ("a.tsv.gz", CLEAN),
        ("a.txt", "\ufeff" + CLEAN.replace("\n", "\r\n\r\n").rstrip()),
        ("a.tsv", CLEAN.replace("\t", " \t ").replace("\n", "\t\t\n\t\n")),
        ("a.tsv", "# exported today\nMy brands\n\nName\tType\n" + CLEAN),
        ("a.tsv", '"品牌"\t"类型"\n"周杰伦"\t"PER"\n"Paris, Texas"\t"CW"\n"1984"\t"CW"\n'),
        ("a.csv", 'sep=,\nname,type\n周杰伦,PER\n"Paris, Texas", CW\n1984,CW\n'),
        ("a.CSV.gz", CLEAN.replace("\t", ";")),
        ("a.csv", CLEAN),
    ],
)
def test_a_list_as_users_save_it(read, name, content):
    assert read(content, name) == [("周杰伦", "PER"), ("Paris, Texas", "CW"), ("1984", "CW")]


def test_the_title_dump(read):
    titles = 'page_title\n英雄_(電影)\n"Heroes"_(专辑)\n#MeToo\nname\n"\n'
    assert read(titles) == [
        (name, None) for name in ("英雄 (電影)", '"Heroes" (专辑)', "#MeToo", "name", '"')
    ]


def test_names_that_look_like_something_else(read):
    assert read("滚石\tlabel\n索尼\tlabel\n") == [("滚石", "label"), ("索尼", "label")]
    assert read("IBM\t公司\nAMD\t公司\n") == [("IBM", "公司"), ("AMD", "公司")]
    assert read("Arsenal FC\t\nChelsea FC\n") == [("Arsenal FC", None), ("Chelsea FC", None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("北京\tLOC\n周杰伦\tPER\t歌手\n", "line 2: .* Remove the other columns"),
        ("北京\tLOC\n\tPER\n", "line 2: .* is not a name"),
        ("北京\t3500\n", "line 1: '3500' is not a type"),
        ("".join(f"{number}\t名{number}\n" for number in range(300)), "line 65: .* at most 64"),
        ("PER\t周杰伦\nPER\t李白\nLOC\t北京\n", "Put the name first"),
        ("name,type\n周杰伦,PER\n北京,LOC\n", "no tab before it"),
        ("周杰伦 PER\n北京  LOC\n", "no tab before it"),
        ("周杰伦，PER\n北京，LOC\n", "no tab before it"),
    ],
    ids=range(8),
)
def test_an_ambiguous_list_is_refused(read, content, message):
    with pytest.raises(DuanwenError, match=message):
        read(content)


def test_an_empty_list_is_reported(read, caplog):
    assert read("name\ttype\n") == []
    assert "holds no names" in caplog.text
