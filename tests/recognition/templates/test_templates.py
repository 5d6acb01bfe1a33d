import re

from duanwen.recognition.templates.mine import mine_sentences
from duanwen.recognition.templates.settings import TemplateSettings
from duanwen.recognition.templates.table import read_templates, write_templates
from duanwen.recognition.templates.template import Template, TemplateSet
from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span
from duanwen.text.units import Text

TYPES = ["CW", "PER"]


def sentence(marked):
    """`播放<稻香:CW>`"""
    text, spans = "", []
    for plain, name, kind in re.findall(r"([^<]*)(?:<(.*?):(.*?)>)?", marked):
        text += plain + name
        spans += [Span(len(text) - len(name), len(text), kind)] * bool(name)
    return Sentence(text, tuple(spans))


def mined(*patterns, more=()):
    sentences = [sentence(pattern.replace("X", name)) for pattern in patterns for name in "甲乙丙"]
    return mine_sentences([*sentences, *map(sentence, more)], TYPES, TemplateSettings())


def fills(template, raw):
    text = Text(raw)
    return [
        (raw[slice(*text.to_characters(a, b))], kind)
        for _, a, b, kind in TemplateSet([template]).match([text])[0].rows()
    ]


def test_frequent_sentences_become_templates(tmp_path):
    templates = mined("播放<X:CW>", more=["播放下一首", "<甲:PER>是谁", "<甲:PER>是谁", "<乙:PER>是谁"])
    assert templates == [Template(("播放", ""), (0,), support=3, precision=0.75)]
    assert templates[0].pattern(TYPES) == "播放[CW]"
    write_templates(templates, TYPES, tmp_path / "templates.parquet")
    assert read_templates(tmp_path / "templates.parquet") == templates


def test_templates_that_differ_only_in_placeholders_all_go():
    assert [t.literals for t in mined("搜索<X:CW>", "搜索<X:PER>", "<X:PER>的歌")] == [("", "的歌")]


def test_a_template_needs_words_and_slots_that_can_be_told_apart():
    assert mined("<X:CW>", "《<X:CW>》。", "播放<X:PER><X:CW>") == []


def test_matching_proposes_what_fills_the_slots():
    template = Template(("播放", "的", ""), (1, 0))
    assert fills(template, "播放 Beyond 的海闊天空") == [("Beyond", 1), ("海闊天空", 0)]
    assert fills(template, "播放的歌") == fills(template, "请播放他的歌") == fills(template, "播放他的") == []


def test_literals_stay_text_and_end_on_units():
    assert fills(Template((".*[per]", ""), (0,)), ".*[PER]稻香") == [("稻香", 0)]
    assert fills(Template((".*[per]", ""), (0,)), "播放p稻香") == []
    assert fills(Template(("play", ""), (0,)), "player") == []
