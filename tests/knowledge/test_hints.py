from itertools import product

import pytest

HUMAN, WORK, PLACE, COMPANY = 5, 17537576, 2221906, 4830453

PEOPLE = ["".join(parts) for parts in product("王李张刘", "文志明建", "华国军平")]
TOWNS = ["".join(parts) for parts in product("青白黄黑", "山水石河", "镇村乡县")]
FILMS = ["".join(parts) for parts in product("爱恨情梦", "之与的和", "歌传记恋")]
FIRMS = [f"{start}{trade}公司" for start, trade in product("东南西北", ["电力", "航空", "石油", "钢铁"])]


@pytest.fixture
def hints(build, make):
    known = {HUMAN: PEOPLE[::2], PLACE: TOWNS[::2], 10: FILMS, COMPANY: FIRMS}
    names = [(name, kind) for kind, some in known.items() for name in some]
    dump = [
        make.item(number, name, P31=[kind], P106=[11] * (kind == HUMAN))
        for number, (name, kind) in enumerate(names, 100)
    ]
    dump += [make.item(10, "电影", P279=[WORK]), make.item(11, "歌手")]

    def run(lines):
        lexicon = build(dump, names="\n".join(lines)).lexicon
        return {name: {hint["type"]: hint["share"] for hint in row["hints"]} for name, row in lexicon.items()}

    return run


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("英雄_(電影)", "CW"),  # a class with that name
        ("英雄_(2002年中国电影)", "CW"),  # by its suffix
        ("英雄_(歌手)", "PER"),  # what links to it
        ("英雄（公司）", "CORP"),  # names that end so
    ],
)
def test_wikidata_says_what_a_qualifier_means(hints, title, kind):
    shares = hints([title])["英雄"]
    assert shares[kind] > 0.5
    assert sum(shares.values()) <= 1


def test_typed_entries_teach_their_qualifier(hints):
    assert hints([*(f"n{number} (药)\tDRUG" for number in range(20)), "英雄 (药)"])["英雄"]["DRUG"] > 0.5


def test_an_unknown_qualifier_means_what_its_bearers_look_like(hints):
    titles = [f"{name}_(进士)" for name in PEOPLE[1::2]] + [f"{name}_(某州)" for name in TOWNS[1::2]]
    found = hints([*titles, "英雄_(进士)", "好汉_(某州)"])
    assert found["英雄"]["PER"] > 0.5
    assert found["好汉"]["LOC"] > 0.5


def test_a_name_with_two_qualifiers_is_divided(hints):
    found = hints(["英雄 (电影)", "英雄 (歌手)", "好汉"])
    for kind in ("CW", "PER"):
        mean = (found["英雄(电影)"].get(kind, 0) + found["英雄(歌手)"].get(kind, 0)) / 2
        assert found["英雄"][kind] == pytest.approx(mean, abs=0.002)
    assert found["好汉"] == {}


def test_there_are_no_hints_without_types(build):
    assert build(names="英雄_(电影)").lexicon["英雄"]["hints"] == []
