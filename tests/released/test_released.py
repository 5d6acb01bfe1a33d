"""What a release stored still opens, and gives what it gave.

`0.1.0.tar.xz` is from a run of the example at commit 74d4035, with a tiny random encoder and two more names,
张乾 and 乾隆. Its `model` links to the example's knowledge base, and its `model-fast` to Wikidata.
`expected.json` has that release's own answers.
"""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

import duanwen
from duanwen.files import visible_files
from duanwen.knowledge import tables
from duanwen.knowledge.build import Outputs, build_lexicon
from duanwen.knowledge.lexicon.compile import compile_lexicon
from duanwen.knowledge.lexicon.index import Lexicon
from duanwen.knowledge.settings import KnowledgeSettings
from duanwen.model.folder import Contents, publish


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("0.1.0")
    shutil.unpack_archive(Path(__file__).with_name("0.1.0.tar.xz"), folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def expected(released):
    return json.loads((released / "expected.json").read_text("utf-8"))


def roughly(value):
    """Other processors round a little differently."""
    if isinstance(value, dict):
        return {key: roughly(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(roughly, value))
    return pytest.approx(value, abs=0.02) if isinstance(value, float) else value


@pytest.mark.parametrize("name", ["model", "model-fast"])
@pytest.mark.parametrize("call", ["predict", "link"])
def test_a_model_gives_the_same_entities(released, expected, name, call):
    found = getattr(duanwen.load(released / name), call)(expected["texts"])
    assert sum(map(len, found)) > 10
    assert msgspec.to_builtins(found) == roughly(expected[name][call])


def test_a_model_still_normalises_as_it_was_trained(released):
    """It was keyed with 干 for every 乾."""
    model = duanwen.load(released / "model", threshold=0)
    [entity] = (entity for entity in model.predict(["张乾"])[0] if entity.text == "张乾")
    assert [entry.name for entry in entity.evidence.lexicon] == ["张干"]


def test_a_new_model_takes_its_place_and_leaves_the_users_files(released, tmp_path):
    folder = shutil.copytree(released / "model", tmp_path / "model")
    (folder / "recognition/notes.txt").touch()
    (staged := tmp_path / "staged").mkdir()
    (staged / "new").touch()
    written = publish(staged, Contents({}, {}, {}, None, None), folder, card="")
    assert set(visible_files(folder)) == {
        *written,
        folder / "recognition/notes.txt",
    }


def test_the_knowledge_tables_open_whole_and_can_be_built_on(released, expected, tmp_path):
    stored = Outputs.under(released / "knowledge")
    for name, rows in expected["tables"].items():
        assert tables.read_table(getattr(stored, name)).to_pylist() == rows
    lexicon, links = tables.read_table(stored.lexicon), tables.read_table(stored.link_counts)
    compile_lexicon(lexicon, links, tmp_path / "index", pages=tables.page_count(stored.lexicon))
    assert Lexicon(tmp_path / "index").entries(["周杰伦"])["types"].sum() == 1
    again = Outputs.under(tmp_path)
    settings = KnowledgeSettings()
    dumps = list((released / "knowledge/wikidata").glob("*.parquet"))
    build_lexicon(again, types=settings.types, exclude=settings.exclude, entities=dumps)
    assert tables.read_table(again.items).to_pylist() == expected["tables"]["items"]
