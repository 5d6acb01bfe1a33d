import random

from duanwen.knowledge.lexicon.names import NameSet
from duanwen.text.units import Text


def found(lexicon, raw):
    text = Text(raw)
    spans, _, longest = lexicon.match([text])
    return [
        (raw[slice(*text.to_characters(a, b))], bool(top))
        for (_, a, b, _), top in zip(spans.rows(), longest, strict=True)
    ]


def test_matches_ignore_case_width_and_script(make_lexicon):
    lexicon = make_lexicon({"iPhone 13": ["PROD"], "台北": ["LOC"]})
    assert found(lexicon, "在臺北买ＩＰＨＯＮＥ１３") == [("臺北", True), ("ＩＰＨＯＮＥ１３", True)]


def test_no_match_inside_a_word_or_a_number(make_lexicon):
    lexicon = make_lexicon({"art": [], "13": [], ".*": []})
    assert found(lexicon, "party 2013 artist") == []
    assert found(lexicon, "art的13.*") == [("art", True), ("13", True), (".*", True)]


def test_nested_matches_are_all_found_and_the_longest_are_marked(make_lexicon):
    lexicon = make_lexicon({"北京": [], "北京大学": [], "大学": [], "大学生": []})
    assert found(lexicon, "北京大学生") == [
        ("北京", False),
        ("北京大学", True),
        ("大学", False),
        ("大学生", True),
    ]
    assert lexicon.entries(["北京", "北京大学", "南京"])["extensions"].tolist() == [1, 0, 0]


def test_an_empty_lexicon_matches_nothing(make_lexicon):
    assert found(make_lexicon({}), "北京") == []


def test_matching_agrees_with_trying_every_span():
    rng = random.Random(0)
    names = sorted({"".join(rng.choices("甲乙丙", k=rng.randint(1, 5))) for _ in range(40)})
    raws = ["".join(rng.choices("甲乙丙", k=rng.randint(0, 12))) for _ in range(50)]
    spans, values = NameSet.build(names).find(list(map(Text, raws)))
    every = [
        (n, a, b, 0)
        for n, raw in enumerate(raws)
        for a in range(len(raw))
        for b in range(a + 1, len(raw) + 1)
    ]
    assert spans.rows() == [(n, a, b, 0) for n, a, b, _ in every if raws[n][a:b] in names]
    assert [names[value] for value in values] == [raws[n][a:b] for n, a, b, _ in spans.rows()]
