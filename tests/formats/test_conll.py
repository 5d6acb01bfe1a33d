import gzip

import pytest

from duanwen import DuanwenError
from duanwen.formats.conll import is_labelled, read_conll, read_labelled
from duanwen.formats.schemes import tags_to_spans
from duanwen.text.folds import assign_folds, training_folds
from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span

CLEAN = "我 O\n在 O\n北 B-LOC\n京 I-LOC\n\n# O\nNew B-LOC\nYork I-LOC\n\n"
SENTENCES = [Sentence("我在北京", (Span(2, 4, "LOC"),)), Sentence("#New York", (Span(1, 9, "LOC"),))]


def saved(tmp_path, content, name="data.conll"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", " _ _ "),
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        "\n\n" + CLEAN.replace("\n\n", "\n \n\n"),
        CLEAN.rstrip(),
        "-DOCSTART- -X- O O\n\n" + CLEAN,
        "# id a1\tdomain=train\n" + CLEAN,
    ],
)
def test_ways_of_saving_give_the_same_sentences(tmp_path, content):
    assert read_labelled(saved(tmp_path, content)) == SENTENCES


def test_compressed_and_otherwise_encoded_files(tmp_path):
    assert read_labelled(saved(tmp_path, gzip.compress(CLEAN.encode()), "data.conll.gz")) == SENTENCES
    assert read_labelled(saved(tmp_path, CLEAN.encode("gb18030")), "gb18030") == SENTENCES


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
        ("我 _\n", "no labelled sentences"),
    ],
)
def test_bad_rows_are_refused_with_file_and_line(tmp_path, content, message):
    with pytest.raises(DuanwenError, match=rf"data\.conll.*{message}"):
        read_labelled(saved(tmp_path, content))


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
    assert block.domain == "q"


@pytest.mark.parametrize("tokens", [["2016", "年"], ["2", "0", "1", "6", "年"]])
def test_numbers_keep_their_tags_however_they_are_cut(tmp_path, tokens):
    tags = ["B-DATE", *["I-DATE"] * (len(tokens) - 2), "O"]
    (block,) = read_conll(saved(tmp_path, "".join(map("{} {}\n".format, tokens, tags))))
    assert block.tags_for(block.sentence().spans) == tags


def test_duplicates_share_a_fold():
    sentences = [Sentence(text) for number in range(20) for text in (f"台北{number}", f"臺北 {number}")]
    folds = [sentence.fold for sentence in assign_folds(sentences, folds=4, seed=1)]
    assert folds[::2] == folds[1::2]
    assert [folds.count(number) for number in range(4)] == [10] * 4


def test_fewer_sentences_than_folds_are_refused():
    with pytest.raises(DuanwenError, match="2 different sentences, fewer than the 3 folds"):
        training_folds([*SENTENCES, *SENTENCES], folds=3, seed=0)
