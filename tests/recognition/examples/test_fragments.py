import random
import re
from collections import Counter

import pytest

from duanwen.recognition.examples.make import make_examples
from duanwen.recognition.examples.settings import FragmentSettings
from duanwen.recognition.examples.swap import swap_names
from duanwen.recognition.tagger.stored_inputs import analyse
from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span

PLACES = re.findall(
    "..", "北京上海天津重庆南京杭州广州深圳成都武汉西安长沙沈阳福州济南郑州昆明合肥南昌太原兰州贵阳"
)
SENTENCES = [
    Sentence("他后来离开了美国，搬到甲乙镇工作。", (Span(11, 14, "CITY"),), 0),
    Sentence("这本书是张大千写的，在丙丁镇出版。", (Span(4, 7, "NAME"), Span(11, 14, "CITY")), 1),
]


@pytest.fixture(scope="module")
def lexicon(make_lexicon):
    return make_lexicon(
        {place: ["LOC"] for place in PLACES} | {"周杰倫": ["PER"], "工作": ["LOC"], "苏州": []}
    )


def make(lexicon, ratio=300, seed=0):
    settings, type_map = FragmentSettings.model_construct(ratio=ratio), {"LOC": "CITY", "PER": "NAME"}
    return make_examples(
        SENTENCES, lexicon, lexicon.folder / "lexicon.parquet", settings, type_map=type_map, seed=seed
    )


def mentions(examples):
    return Counter(
        (example.text[start:end], kind) for example in examples for start, end, kind in example.spans
    )


def test_names_come_from_the_lexicon_under_the_corpus_types(lexicon):
    found = mentions(make(lexicon))
    assert found["北京", "CITY"] and found["周杰伦", "NAME"]
    assert found["苏州", "CITY"], "untyped, but of a word class that the typed names show to be places"
    assert not found["工作", "CITY"], "typed, but an everyday word in this corpus"
    assert not any(name in PLACES and kind != "CITY" for name, kind in found)


def test_an_unlabelled_name_is_unknown_in_its_sentence_and_absent_from_fragments(lexicon):
    first, second, *made = make(lexicon)
    assert first == SENTENCES[0]._replace(unknown=(Span(6, 8, "CITY"),))
    assert second.spans == SENTENCES[1].spans
    fragments = [example for example in made if example.synthetic == "fragment"]
    assert not any("美国" in fragment.text or "，" in fragment.text for fragment in fragments)
    assert 0.15 < sum(not fragment.spans for fragment in fragments) / len(fragments) < 0.4


def test_no_example_takes_words_or_mentions_from_another_fold(lexicon):
    own = {0: ("甲乙镇", "离开"), 1: ("丙丁镇", "张大千", "出版")}
    made = make(lexicon)
    for fold, words in own.items():
        assert {example.fold for example in made if any(word in example.text for word in words)} == {fold}


def test_examples_are_seeded_and_can_be_turned_off(lexicon):
    assert make(lexicon, 10) == make(lexicon, 10) != make(lexicon, 10, seed=1)
    assert make(lexicon, 0) == SENTENCES


def test_the_lexicon_forgets_the_types_in_some_made_examples_only(lexicon):
    texts = [f"{place}天气" for place in PLACES]
    real, made = (
        analyse([Sentence(text, synthetic=made) for text in texts], lexicon) for made in (None, "fragment")
    )
    assert real.matches.entries["types"].sum() == len(PLACES)
    assert 0 < made.matches.entries["types"].sum() < len(PLACES) == len(made.matches.entries)


def test_swapping_moves_the_other_spans_along():
    sentence = Sentence("play稻香给我听", (Span(4, 6, "CW"),), 3, (Span(7, 8, "PER"),))
    swapped = swap_names(sentence, [{"CW": ["Hey Jude"]}], random.Random(0))
    assert swapped == Sentence(
        "play Hey Jude给我听", (Span(5, 13, "CW"),), 3, (Span(14, 15, "PER"),), synthetic="sentence"
    )
