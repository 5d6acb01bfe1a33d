import pytest

from duanwen.errors import DuanwenError
from duanwen.formats.name_lists import read_names, read_typed_names
from duanwen.formats.texts import read_texts
from duanwen.knowledge.build import Outputs, build_lexicon
from duanwen.knowledge.lexicon.compile import compile_lexicon
from duanwen.knowledge.lexicon.index import Lexicon
from duanwen.knowledge.tables import read_table

CLEAN = "周杰伦\tPER\nParis, Texas\tCW\n1984\tCW\n"


@pytest.fixture
def read(saved):
    def run(content, name="names.txt", *, fields=2, **settings):
        return [found[:fields] for found in read_names(saved(name, content, **settings))]

    return run


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", CLEAN),
        ("a.tsv.gz", CLEAN),
        ("a.txt", "\ufeff" + CLEAN.replace("\n", "\r\n\r\n").rstrip()),
        ("a.tsv", CLEAN.replace("\t", " \t ").replace("\n", "\t\t\n\t\n")),
        ("a.tsv", "# exported today\nMy brands\n\nName\tType\n" + CLEAN),
        ("a.tsv", '"名称"\t"类型"\n"周杰伦"\t"PER"\n"Paris, Texas"\t"CW"\n"1984"\t"CW"\n'),
        ("a.csv", 'sep=,\nname,type\n周杰伦,PER\n"Paris, Texas", CW\n1984,CW\n'),
        ("a.csv", 'id,type,name\n1,PER,周杰伦\n2,CW,"Paris, Texas"\n3,CW,1984\n'),
        ("a.CSV.gz", CLEAN.replace("\t", ";")),
        ("a.csv", CLEAN),
        ("a.tsv", "词条\t分类\n" + CLEAN),
        ("a.xlsx", [["周杰伦", "PER"], ["Paris, Texas", "CW"], [], [1984, "CW"]]),
    ],
)
def test_a_list_as_users_save_it(read, name, content):
    assert read(content, name) == [("周杰伦", "PER"), ("Paris, Texas", "CW"), ("1984", "CW")]


def test_columns_in_every_format(read, suffix):
    rows = [
        ["销量", "品名", "品类", "别名"],
        [1200, "可乐", "PROD", "Coke、可樂"],
        [None, "百事", None, None],
    ]
    columns = {"name": "品名", "type": "品类", "popularity": "销量"}
    assert read(rows, f"a.{suffix}", columns=columns, fields=3) == [
        *((name, "PROD", 1200) for name in ("可乐", "Coke", "可樂")),
        ("百事", None, 0),
    ]


def test_one_type_for_the_file(read):
    assert read("北京\n上海\n", type="LOC") == [("北京", "LOC"), ("上海", "LOC")]


@pytest.mark.parametrize(
    "content",
    [
        "云南白药 30 nz\nT恤 衫 2 n\n台南\n",
        "云南白药 30\nT恤 衫 2\n台南 ns\n",
        "\ufeff云南白药 \t 30\rT恤 衫 \t 2\r台南 \t 0\r",
        "云南白药\t30\nT恤 衫\t2\n台南\t5?\n",
        "云南白药\t30\tnz\nT恤 衫\t2\tn\n台南\n",
    ],
)
def test_counts_are_popularity(read, content):
    assert read(content, fields=3) == [("云南白药", None, 30), ("T恤 衫", None, 2), ("台南", None, 0)]


def test_popularity_reaches_the_lexicon(saved, tmp_path):
    lists = [saved("a.txt", "北京\t900\n臺北\t7\n英雄_(电影)\t3e12\n"), saved("b.txt", "台北 40\n上海 0\n")]
    outputs = Outputs.under(tmp_path)
    build_lexicon(outputs, types={}, exclude=[], name_lists=lists)
    compile_lexicon(read_table(outputs.lexicon), read_table(outputs.link_counts), tmp_path / "index", pages=0)
    entries = Lexicon(tmp_path / "index").entries(["北京", "台北", "英雄", "上海"])
    assert entries["inlinks"].tolist() == [900, 40, 10**9, 0]


def test_an_underscore_is_a_space_only_in_the_title_dump(read):
    titles = '英雄_(電影)\n"Heroes"_(专辑)\n#MeToo\nname\n"\nmy_brand\n'
    names = [(name, None) for name in ("英雄 (電影)", '"Heroes" (专辑)', "#MeToo", "name", '"', "my brand")]
    assert read("page_title\n" + titles) == read(titles, "zhwiki-latest-all-titles-in-ns0.gz") == names
    assert read(titles * 5) == names * 5
    assert read(titles) == [(name, None) for name in titles.split()]


def test_short_lists_keep_their_names_and_types(read):
    assert read("1984\t书\n") == [("1984", "书")]
    assert read("王菲\t人名\n红豆\t歌曲\n暧昧\t歌曲\n")[0] == ("王菲", "人名")
    assert read("王菲\t5\tper\n北京\t3\tloc\n") == [("王菲", "per"), ("北京", "loc")]
    assert read("Love me\nLet it go\n") == [("Love me", None), ("Let it go", None)]
    assert read("云盘 5\n王菲 2 nr\n台南\n好用\n", fields=1) == [("云盘",), ("王菲",), ("台南",), ("好用",)]
    assert read("王菲 0.5\n", fields=3) == [("王菲", None, 0.5)]
    assert read("王菲\n崔健\n", "a.csv", columns={"name": 1}) == [("王菲", None), ("崔健", None)]
    assert read('{"name": "长城", "type": ["LOC", "CW"]}', "a.jsonl") == [("长城", "LOC"), ("长城", "CW")]


def test_names_that_look_like_something_else(read):
    assert read("滚石\tlabel\n索尼\tlabel\n") == [("滚石", "label"), ("索尼", "label")]
    assert read("环球音乐\tLABEL\n王菲\tPER\n那英\tPER\n")[0] == ("环球音乐", "LABEL")
    assert read("IBM\t公司\nAMD\t公司\n") == [("IBM", "公司"), ("AMD", "公司")]
    assert read("喜茶,公司\n王菲,人名\n红豆,歌曲\n", "a.csv")[0] == ("喜茶", "公司")
    assert read("Arsenal FC\t\nChelsea FC\n") == [("Arsenal FC", None), ("Chelsea FC", None)]
    assert read("name\niPhone 13\niPhone 14\n") == [("iPhone 13", None), ("iPhone 14", None)]
    assert read("iPhone 13\n北京\n上海\n")[0] == ("iPhone 13", None)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "北京\tLOC\n周杰伦\tPER\t歌手\n", "which column holds the names"),
        ("a.tsv", "北京\tLOC\n" * 1000 + "周杰伦\tPER\t歌手\n", "line 1001: .* unlike the rows above"),
        ("a.tsv", "北京\tLOC\n\tPER\n", "line 2: .* unlike the rows above"),
        ("a.tsv", "".join(f"名{number}\t类{number}\n" for number in range(300)), "line 65: .* at most 64"),
        ("a.tsv", "PER\t周杰伦\nPER\t李白\nLOC\t北京\n", "which column holds the names"),
        ("a.csv", "1,周杰伦\n2,李白\n", "which column holds the names"),
        ("a.csv", "店铺,业态\n喜茶,CORP\n王菲,PER\n", "may be a header.*'店铺', '业态'.*`columns"),
        ("a.csv", "店铺,业态\n喜茶,饮品\n奈雪,饮品\n", "may be a header"),
        ("a.csv", "店铺,销量\n喜茶,3\n奈雪,2\n", "may be a header"),
        ("a.xlsx", [["品牌"], ["喜茶"]], "may be a header"),
        ("a.csv", "name,count\n喜茶,many\n", "line 2: the popularity 'many'"),
        ("a.txt", "王菲,人名\n红豆,歌曲\n", "',' seems to separate"),
        ("a.txt", "王菲/PER\n北京/LOC\n", "'/' seems to separate"),
        ("a.txt", "王菲 PER\n北京  LOC\n", "' ' seems to separate"),
        ("a.csv", "王菲，PER\n北京，LOC\n", "'，' seems to separate"),
        ("a.txt", "iPhone 13\nMate 60\n", "may be a count or a part of the name"),
        ("a.csv", "歌手,流派\n王菲,流行\n崔健,摇滚\n", "may be a header"),
        ("a.csv", "artist,genre\n王菲,pop\n", "may be a header"),
        ("a.csv", "编号,类型\n1,歌手\n2,城市\n", "which column holds the names"),
        ("a.csv", "WORD,TAG\n王菲,PER\n", "may be a header"),
        ("a.csv", "店铺,2023销量\n喜茶,3\n奈雪,2\n", "may be a header"),
        ("a.csv", "0\n王菲\n崔健\n", "may be a header"),
        ("a.xlsx", [["艺人"], ["王菲"]], "may be a header"),
        ("a.tsv", "PER\t王菲\nLOC\t北京\n", "which column holds the names"),
        ("a.tsv", "Q1\t王菲\nQ2\t北京\n", "which column holds the names"),
        ("a.txt", "王菲,PER\n", "',' seems to separate"),
        ("a.txt", "王菲 人名\n北京 地名\n", "' ' seems to separate"),
        ("a.json", '{"name": {"0": "王菲"}}', "not one value.*records"),
    ],
    ids=range(28),
)
def test_an_ambiguous_list_is_refused(read, name, content, message):
    with pytest.raises(DuanwenError, match=message):
        read(content, name)


def test_an_empty_list_and_unread_columns_are_reported(read, caplog):
    assert read("name\t品类\n") == []
    assert "holds no names" in caplog.text
    assert "['品类']" in caplog.text


def test_an_added_name_has_one_type_across_spellings_and_files(saved):
    first = saved("a.tsv", "北京\tLOC\n長城\tLOC\n")
    assert read_typed_names([first, first]) == {"北京": "LOC", "長城": "LOC"}
    with pytest.raises(DuanwenError, match=r"a.tsv, line 2: '長城' as LOC\n.*b.csv, line 1: '长城' as CW"):
        read_typed_names([first, saved("b.csv", "长城,CW\n")])


@pytest.mark.parametrize(
    "text", ["    35 周杰伦\n     7 王菲\n     2 Beyond\n", "周杰伦|35\n王菲|7\n稻香|2\n"]
)
def test_counts_that_are_no_column_are_never_taken_for_text(read, saved, text):
    with pytest.raises(DuanwenError, match="may be a count"):
        read(text)
    with pytest.raises(DuanwenError, match=r"may be a count.*--input text"):
        list(read_texts(saved("log.txt", text)))
