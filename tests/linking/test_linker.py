import random
import subprocess
import sys

import numpy as np
import pytest

from duanwen.encoder.states import Encoder
from duanwen.errors import DuanwenError
from duanwen.formats.ccks import Document, Mention, read_documents
from duanwen.linking.base import index_base
from duanwen.linking.linker import Linker
from duanwen.linking.scores import score_disambiguation
from duanwen.linking.settings import DisambiguationSettings
from duanwen.linking.train import train_linker, train_paper_linker
from duanwen.linking.vectors import store_entity_vectors
from duanwen.text.units import Text


def train(method, documents, base, encoder, epochs=2):
    folder, vectors = base.parent / method, base.parent / "vectors.npy"
    if method == "paper":
        settings = DisambiguationSettings(paper={"hidden": 16, "epochs": epochs})
        train_paper_linker(documents, folder, base=base, settings=settings, seed=0)
    else:
        store_entity_vectors(base, encoder, vectors, length=96)
        train_linker(documents, folder, base=base, vectors=vectors, encoder=encoder, seed=0)
    return Linker(folder, lambda _: Encoder(encoder))


@pytest.fixture(scope="module", params=["lightgbm", "paper"])
def linker(request, example, encoder, tmp_path_factory):
    base = tmp_path_factory.mktemp("linker") / "base"
    index_base(example / "kb_data", base)
    return train(request.param, list(read_documents(example / "train.json")), base, encoder)


def test_aliases_scripts_and_nil(linker):
    [links] = linker.link(
        [Text("周董在武漢和白鹭洲见 JAY CHOU")], [[(3, 5), (0, 2), (6, 9), (10, 11), (11, 19)]]
    )
    assert [kb_id for kb_id, _ in links] == ["119", "120", None, None, "120"]
    assert all(0.5 < confidence <= 1 for _, confidence in links)


def test_nothing_to_link(linker):
    assert linker.link([], []) == []
    assert linker.link([Text(""), Text("苹果")], [[], []]) == [[], []]


def test_a_link_depends_on_neither_its_batch_nor_who_encodes_it(linker, example, encoder):
    documents = [
        *read_documents(example / "test.json"),
        Document(0, "好" * 900 + "苹果", (Mention(900, 902, "1"),)),
    ]
    texts, ranges = [Text(d.text) for d in documents], [[m[:2] for m in d.gold] for d in documents]
    alone = [
        link for text, some in zip(texts, ranges, strict=True) for link in linker.link([text], [some])[0]
    ]
    for states in (None, {encoder.name: Encoder(encoder).encode(texts)}):
        together = [link for links in linker.link(texts, ranges, states) for link in links]
        assert [kb_id for kb_id, _ in together] == [kb_id for kb_id, _ in alone]
        assert [p for _, p in together] == pytest.approx([p for _, p in alone], abs=1e-4)


def test_linking_needs_no_torch(linker, encoder):
    code = """
import sys
from duanwen.encoder.states import Encoder
from duanwen.linking.linker import Linker
from duanwen.text.units import Text
[[(kb_id, _)]] = Linker(sys.argv[1], lambda _: Encoder(sys.argv[2])).link([Text("北京")], [[(0, 2)]])
print(kb_id, "torch" in sys.modules)
"""
    command = [sys.executable, "-c", code, linker.base.folder.parent, encoder]
    assert subprocess.check_output(command, text=True).split() == ["118", "False"]


def topical(names):
    """Each name has two entities, one described in digits and one in letters, and so are their contexts."""
    chance = random.Random(names[0])

    def words(topic):
        return " ".join(chance.choices(["1234", "abcd"][topic], k=8))

    return [
        (
            (f"名{name}", words(topic)),
            Document(0, f"名{name}，{words(topic)}", (Mention(0, 4, f"e{2 * name + topic - 200}"),)),
        )
        for name in names
        for topic in (0, 1)
    ]


@pytest.mark.parametrize("method", ["lightgbm", "paper"])
def test_entities_that_training_never_saw_are_linked_by_their_descriptions(method, make_base, encoder):
    seen, unseen = topical(range(100, 300)), topical(range(300, 330))
    base = make_base(*(entity for entity, _ in seen + unseen))
    linker = train(method, [document for _, document in seen], base.folder, encoder, epochs=25)
    systems, _ = score_disambiguation([document for _, document in unseen], linker)
    assert systems["final"].unseen.mentions == 60
    assert systems["final"].unseen.accuracy > 0.9
    if method == "paper":
        assert list(systems) == ["LR", "LR+f4", "LR+f5", "LR+f4+f5", "LR+f4+f5+f6", "final"]
        assert systems["LR"].unseen.accuracy > 0.9
    else:
        assert systems["names and popularity"].unseen.accuracy == 0.5


def test_a_mention_never_learns_from_its_own_label(make_base, encoder):
    """Labels are random and each name comes once, so any confidence would be a leak."""
    base = make_base(*((f"名{name}", "") for name in range(100, 300) for _ in range(2)))
    picks = np.random.default_rng(0).integers(0, 2, 200)
    documents = [
        Document(0, f"名{100 + n}", (Mention(0, 4, f"e{2 * n + pick}"),)) for n, pick in enumerate(picks)
    ]
    linker = train("lightgbm", documents * 2, base.folder, encoder)
    assert linker.info.systems["names and popularity"].weights["popularity.links"] == pytest.approx(0.2)


def test_a_name_that_training_leaves_unlinked_is_nil(make_base, encoder):
    base = make_base(("北京", "城市"), ("上海", "城市"))
    links = {"北京": "e0", "上海": "NIL"}
    documents = [
        Document(0, f"{name}{n}", (Mention(0, 2, links[name]),)) for name in links for n in range(30)
    ]
    [found] = train("lightgbm", documents, base.folder, encoder).link([Text("北京上海")], [[(0, 2), (2, 4)]])
    assert [kb_id for kb_id, _ in found] == ["e0", None]


@pytest.mark.parametrize("method", ["lightgbm", "paper"])
@pytest.mark.parametrize("name", ["北京", "首都"])
def test_one_training_link_is_enough(method, name, make_base, encoder):
    base = make_base(("北京", ""))
    linker = train(method, [Document(0, name, (Mention(0, 2, "e0"),))], base.folder, encoder)
    assert linker.link([Text(name)], [[(0, 2)]])[0][0][0] == "e0"


def test_links_to_another_base_are_refused(make_base, encoder):
    with pytest.raises(DuanwenError, match=r"'Q956'.*belong together"):
        train(
            "lightgbm",
            [Document(0, "北京", (Mention(0, 2, "Q956"),))],
            make_base(("北京", "")).folder,
            encoder,
        )
