import gzip
import random

import pytest

from duanwen import DuanwenError
from duanwen.formats.conll import read_conll
from duanwen.formats.labelled import is_labelled
from duanwen.formats.schemes import tags_to_spans
from duanwen.formats.source import Source
from duanwen.recognition.examples.training import read_examples, read_training
from duanwen.text.folds import assign_folds, training_folds
from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span

CLEAN = "我 O\n在 O\n北 B-LOC\n京 I-LOC\n\n# O\nNew B-LOC\nYork I-LOC\n\n"
SENTENCES = [Sentence("我在北京", (Span(2, 4, "LOC"),)), Sentence("#New York", (Span(1, 9, "LOC"),))]


def saved(tmp_path, content, name="data.conll"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return Source(path=str(path))


def column(*sentences):
    """Sentences of tokens, each with the tag O."""
    return "".join("".join(f"{token}\tO\n" for token in tokens) + "\n" for tokens in sentences)


def texts(tmp_path, content):
    return [block.text for block in read_conll(saved(tmp_path, content))]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", " _ _ "),
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        "\n\n" + CLEAN.replace("\n\n", "\n \n\n"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        "-DOCSTART- -X- O O\n\n" + CLEAN,
        "# id a1\tdomain=train\n" + CLEAN,
    ],
)
def test_ways_of_saving_give_the_same_sentences(tmp_path, content):
    assert read_examples(saved(tmp_path, content)) == SENTENCES


def test_compressed_and_otherwise_encoded_files(tmp_path):
    assert read_examples(saved(tmp_path, gzip.compress(CLEAN.encode()), "data.conll.gz")) == SENTENCES
    assert (
        read_examples(Source(path=saved(tmp_path, CLEAN.encode("gb18030")).path, encoding="gb18030"))
        == SENTENCES
    )


@pytest.mark.parametrize(
    "tags",
    ["B I I O B B", "I I I O I B", "B I E O S S", "B M E O S S", "B M E O W W"],
    ids=["BIO", "IOB1", "BIOES", "BMES", "BMEWO"],
)
def test_schemes_give_the_same_spans(tags):
    kind = "PER.NAM/a-b"
    spans = tags_to_spans([tag if tag == "O" else f"{tag}-{kind}" for tag in tags.split()])
    assert spans == [Span(0, 3, kind), Span(4, 5, kind), Span(5, 6, kind)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("我 O\n北 LOC\n", "line 2.*not a tag"),
        ("我 O\n北\n", "line 2.*1 column"),
        ("我 _\n北 B-LOC\n", "line 2.*Label every row or none"),
        (b"a O\n" + "北 O\n".encode("gbk"), "line 2: not utf-8"),
        ("王 B-PER\n菲 I-Per\n", "line 2: the type 'Per' is spelt 'PER' in .*line 1"),
        ("王 B-PER\n\n李 S-ＰＥＲ\n", "line 3: the type 'ＰＥＲ'"),
        ("王,B-PER\n的,O\n", "line 1.*no tab or space"),
        ("王 b-PER\n", "line 1.*not a tag"),
        ("1 王 B-PER\n2 菲 I-PER\n\n李 _ O\n", "line 4.*no number first"),
        ("-DOCSTART- -X- O\n我想去上海玩 -X- _ B-LOC\n\n你好 -X- _ O\n", "line 2.*Export JSON"),
        ("来一首 -X- _ O\n王菲唱的红豆 -X- _ B-PER\n", "line 1.*Export JSON"),
        ("上海下雨吗\tB-LOC\n\n" * 150, "line 1.*Export JSON"),
        ("我想去上海玩\n明天会下雨吗\n", "no labelled sentences"),
        ("京 O\n" * 100_001, "line 100001.*blank lines"),
        ("我 _\n", "no labelled sentences"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_rows_are_refused_with_file_and_line(tmp_path, content, message):
    with pytest.raises(DuanwenError, match=rf"data\.conll.*{message}"):
        read_examples(saved(tmp_path, content))


@pytest.mark.parametrize(
    ("content", "labelled"), [("我 _ _ _\n", False), ("我\n", False), ("", False), (CLEAN, True)]
)
def test_labels_are_recognised(tmp_path, content, labelled):
    assert is_labelled(saved(tmp_path, content)) == labelled


def test_every_token_gets_one_tag_and_ids_are_kept(tmp_path):
    (block,) = read_conll(
        saved(tmp_path, "# id 7\tdomain=q\n北 _ _ _\n\u200b _ _ _\n京 _ _ _\n\u200b _ _ _\n")
    )
    written = block.format(block.tags_for([Span(0, 3, "LOC")]))
    assert written == "# id 7\tdomain=q\n北 _ _ B-LOC\n\u200b _ _ I-LOC\n京 _ _ I-LOC\n\u200b _ _ O\n\n"
    assert block.annotated().domain == "q"


@pytest.mark.parametrize("tokens", [["2016", "年"], ["2", "0", "1", "6", "年"]])
def test_numbers_keep_their_tags_however_they_are_cut(tmp_path, tokens):
    tags = ["B-DATE", *["I-DATE"] * (len(tokens) - 2), "O"]
    (block,) = read_conll(saved(tmp_path, "".join(map("{} {}\n".format, tokens, tags))))
    assert block.tags_for(block.annotated().spans) == tags


@pytest.mark.parametrize(
    ("sentences", "expected"),
    [
        ([list("买Mate60送5G卡")], ["买Mate60送5G卡"]),
        ([list("你好"), list("第12集"), list("New York")], ["你好", "第12集", "New York"]),
        ([["好", "[UNK]"], list("ＱＱ号2024"), list("4K屏")], ["好[UNK]", "ＱＱ号2024", "4K屏"]),
        ([["I", "met", "J", "K", "Rowling"], ["A", "B"]], ["I met J K Rowling", "A B"]),
        ([["iPhone", "13", "和", "PS", "5"], ["第", "2", "3", "首"]], ["iPhone 13和PS 5", "第2 3首"]),
        ([["1998年", "12月", "A股", "卡拉OK", "Top", "10"]], ["1998年12月A股卡拉OK Top 10"]),
        ([["U.S.", "Army", "5", "m²", "wide"]], ["U.S. Army 5 m² wide"]),
        ([["one", "two"] * 9, list("买iPad")], [" ".join(["one", "two"] * 9), "买iPad"]),
        ([["上0", "海1", "50", "G1"], ["o0", "k1"], ["10", "01"]], ["上海5G", "ok", "10"]),
        ([["10", "20"], ["A0", "纸"], ["B1"]], ["10 20", "A0纸", "B1"]),
    ],
)
def test_tokens_are_joined_as_they_were_typed(tmp_path, sentences, expected):
    assert texts(tmp_path, column(*sentences)) == expected


def test_any_text_spelt_out_comes_back(tmp_path):
    rng = random.Random(0)
    strings = ["".join(rng.choices("京沪aZ09é#_ \u3000.🎉", k=rng.randint(1, 12))) for _ in range(300)]
    assert texts(tmp_path, column(*strings)) == strings


@pytest.mark.parametrize(
    "content",
    [
        "1\t去\tO\n2\t北\tB-LOC\n3\t京\tI-LOC\n",
        "0 去 v O\n1 北京 ns B-LOC\n",
        "7 1 去 O\n7 2 北 B-LOC\n7 3 京 I-LOC\n",
        "去0\tO\n北0\tB-LOC\n京1\tI-LOC\n",
        "# newdoc id = d\n# sent_id = 1\n# text = 去北京\n1\t去\tO\t-\t-\n2\t北京\tB-LOC\t-\tann\n",
        "1-2\t去北京\t_\t_\t_\t_\t_\t_\t_\t_\n1\t去\t去\tVERB\t_\t_\t0\troot\t_\tNER=O\n"
        "2\t北京\t北京\tPROPN\t_\t_\t1\tobj\t_\tname=B-LOC|SpaceAfter=No\n",
    ],
)
def test_numbered_layouts_are_read_and_written_back_as_they_were(tmp_path, content):
    assert read_examples(saved(tmp_path, content)) == [Sentence("去北京", (Span(1, 3, "LOC"),))]
    (block,) = read_conll(saved(tmp_path, content))
    assert block.format(block.tags_for([Span(1, 3, "GPE")])) == content.replace("LOC", "GPE") + "\n"


@pytest.mark.parametrize(
    ("content", "written"),
    [
        ("1\t去\n2\t沪\n", "1\t去\tO\n2\t沪\tB-LOC\n\n"),
        (
            "1 去 _ _ _ _ _ _ _ SpaceAfter=No\n2 沪 _ _ _ _ _ _ _ _\n",
            "1 去 _ _ _ _ _ _ _ SpaceAfter=No|NER=O\n2 沪 _ _ _ _ _ _ _ NER=B-LOC\n\n",
        ),
    ],
)
def test_numbered_rows_without_tags_gain_them(tmp_path, content, written):
    (block,) = read_conll(saved(tmp_path, content))
    assert (block.text, block.labelled) == ("去沪", False)
    assert block.format(block.tags_for([Span(1, 2, "LOC")])) == written


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1 _ _ O\n2 _ _ O\n\n京 _ _ O\n", ["12", "京"]),
        ("1 CD O\n\nRome NNP B-LOC\n", ["1", "Rome"]),
        ("1 B-NUM\n2 I-NUM\n3 O\n", ["123"]),
        ("1\t京\tO\n\n1\t5\tO\n2\t \tO\n3\t6\tO\n", ["京", "5 6"]),
        ("# text = Hi, Rome!\n1 Hi O\n2 , O\n3 Rome B-LOC\n4 ! O\n", ["Hi, Rome!"]),
        ("京 O\n O\n沪 O\n", ["京 沪"]),
        ("中华人民共和国 B-LOC\n成立 O\n\n北京 B-LOC\n", ["中华人民共和国成立", "北京"]),
    ],
)
def test_look_alikes_are_told_apart(tmp_path, content, expected):
    assert texts(tmp_path, content) == expected


def test_a_label_inside_a_latin_run_is_left_unknown(tmp_path, caplog):
    tags = ["B-BRAND", "I-BRAND", "B-MODEL", "I-MODEL", "B-KIND", "I-KIND"]
    (sentence,) = read_examples(saved(tmp_path, "".join(map("{} {}\n".format, "LGx5手机", tags))))
    assert sentence == Sentence(
        "LGx5手机", (Span(4, 6, "KIND"),), -1, (Span(0, 2, "BRAND"), Span(2, 4, "MODEL"))
    )
    assert "2 labels, such as 'LG' at line 1" in caplog.text


def test_training_files_must_spell_a_type_alike(tmp_path):
    files = [saved(tmp_path, "京 B-LOC\n", "a.conll"), saved(tmp_path, "沪 B-loc\n", "b.conll")]
    with pytest.raises(DuanwenError, match=r"b\.conll: the type 'loc' is spelt 'LOC' in .*a\.conll"):
        read_training(files)


def test_duplicates_share_a_fold():
    sentences = [Sentence(text) for number in range(20) for text in (f"台北{number}", f"臺北 {number}")]
    folds = [sentence.fold for sentence in assign_folds(sentences, folds=4, seed=1)]
    assert folds[::2] == folds[1::2]
    assert [folds.count(number) for number in range(4)] == [10] * 4


def test_fewer_sentences_than_folds_are_refused():
    with pytest.raises(DuanwenError, match="2 different sentences, fewer than the 3 folds"):
        training_folds([*SENTENCES, *SENTENCES], folds=3, seed=0)
