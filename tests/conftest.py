"""A tiny encoder, and one finished run of the example with it."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# As in the workflow: LightGBM is many times slower on a busy machine if its threads spin.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")


@pytest.fixture
def write(tmp_path):
    """Writes records as JSON Lines."""

    def write(*records, name="file.json"):
        path = tmp_path / name
        path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), "utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A three-layer BERT with random weights. Like bert-base-chinese, it has no capitals."""
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("tiny-encoder")
    text = "".join(path.read_text("utf-8") for path in sorted((ROOT / "example").glob("*.conll")))
    letters = "abcdefghijklmnopqrstuvwxyz0123456789"
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted(set(text.lower() + letters + "[]") - set(" \n\t")),
    ]
    pieces += [f"##{letter}" for letter in letters]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 48, "intermediate_size": 64, "num_attention_heads": 2, "num_hidden_layers": 3}
    model = transformers.BertModel(
        transformers.BertConfig(vocab_size=len(pieces), max_position_embeddings=66, **sizes)
    )
    # Weak positions, so that a head can learn from the characters in a few steps.
    model.embeddings.position_embeddings.weight.data *= 0.1
    model.save_pretrained(folder)
    return folder


@dataclass
class Run:
    """A folder in which the workflow runs, with a copy of the example."""

    folder: Path
    config: dict
    snakefile: Path = ROOT / "Snakefile"

    @property
    def config_file(self):
        return self.folder / "config.json"

    @property
    def results(self):
        return self.folder / "results"

    def command(self, *arguments):
        """Write the config as it now is, and return the command that runs it."""
        self.config_file.write_text(json.dumps(self.config), "utf-8")
        files = ["-s", self.snakefile, "--configfile", self.config_file]
        return [sys.executable, "-m", "snakemake", *files, *arguments]

    def snakemake(self, *arguments, check=True):
        """Run, and return all that was printed."""
        done = subprocess.run(
            self.command("--cores", "2", *arguments),
            cwd=self.folder,
            env=os.environ | {"HF_HUB_OFFLINE": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert (done.returncode == 0) == check, done.stdout
        return done.stdout

    def due(self, *arguments):
        """The rules that would run."""
        return set(re.findall(r"(?m)^(?:local)?rule (\w+):", self.snakemake("--dry-run", *arguments)))

    def copy(self, folder):
        shutil.copytree(self.folder, folder)
        return Run(folder, json.loads(json.dumps(self.config)))


@pytest.fixture(scope="session")
def new_run(tmp_path_factory, tiny_encoder):
    """Makes runs that have not started. Their paths have a space and Chinese characters."""

    def make(**sections):
        folder = tmp_path_factory.mktemp("run") / "我的 run"
        shutil.copytree(ROOT / "example", folder / "example")
        config = {
            "data": {name: f"example/{name}.conll" for name in ("train", "dev", "test")},
            "knowledge": {"wikidata": "example/wikidata.json", "name_lists": ["example/titles.txt"]},
            "encoder": {"name": str(tiny_encoder)},
            "taggers": {"folds": 2, "training": {"epochs": 5, "hidden": 48, "learning_rate": 0.01}},
            "distil": {"epochs": 3, "hidden": 32, "ratio": 2},
        }
        return Run(folder, config | sections)

    return make


@pytest.fixture(scope="session")
def finished_run(new_run):
    """The default recipe, run to the end. Read it, or change a `copy` of it."""
    run = new_run()
    run.snakemake()
    return run


@pytest.fixture(scope="session")
def make_lexicon(tmp_path_factory):
    """Makes a lexicon of `{name: types}`. Its table is `lexicon.parquet` in `.folder`."""
    import pyarrow as pa

    from duanwen.knowledge import tables
    from duanwen.knowledge.lexicon.compile import compile_lexicon
    from duanwen.knowledge.lexicon.index import Lexicon
    from duanwen.text.normalising import normalise

    def make(names, links=(), documents=0, pages=100):
        folder = tmp_path_factory.mktemp("lexicon")
        rows = [
            (normalise(name), name, types, [], [], ["list"], documents, 0, 0) for name, types in names.items()
        ]
        table = pa.table(tables.from_rows(rows, tables.LEXICON))
        tables.write_table(folder / "lexicon.parquet", tables.LEXICON, [table])
        compile_lexicon(
            table, pa.table(tables.from_rows(links, tables.LINK_COUNTS)), folder / "index", pages=pages
        )
        lexicon = Lexicon(folder / "index")
        lexicon.folder = folder
        return lexicon

    return make
