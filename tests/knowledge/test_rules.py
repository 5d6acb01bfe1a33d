import gzip
import hashlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

from duanwen.knowledge import tables

SNAKEFILE = Path(__file__).parents[2] / "Snakefile"
LEXICON = "results/knowledge/lexicon.parquet"


@pytest.fixture
def run(tmp_path):
    """Build the lexicon through the workflow, and return each name's types."""
    (tmp_path / "train.conll").write_text("李 B-PER\n白 I-PER\n", "utf-8")

    def snakemake(*options, **config):
        (tmp_path / "config.json").write_text(json.dumps({"data": {"train": "train.conll"}, **config}))
        command = [sys.executable, "-m", "snakemake", LEXICON, "-s", SNAKEFILE, "--cores", "2", *options]
        done = subprocess.run([*command, "--configfile", "config.json"], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return {row["name"]: row["types"] for row in tables.read_table(tmp_path / LEXICON).to_pylist()}

    return snakemake


def test_no_knowledge_gives_an_empty_lexicon(run):
    assert run() == {}


def test_each_dump_is_fetched_and_read_once(run, make, server, tmp_path):
    (tmp_path / "第一 部分.json").write_text(make.dump([make.item(100, title="李白", P31=[10])]), "utf-8")
    (tmp_path / "wiki.xml").write_text(make.wiki({"李白": "", "诗仙": ">李白"}), "utf-8")
    (tmp_path / "names.tsv").write_text("长安\tLOC\n", "utf-8")
    server.files["/b.gz"] = gzip.compress(make.dump([make.item(10, P279=[5])]).encode())
    checksum = f"sha1:{hashlib.sha1(server.files['/b.gz']).hexdigest()}"
    downloads = {"data/part 2.json.gz": {"url": f"{server.url}/b.gz", "checksum": checksum}}
    knowledge = {"wikidata": ["第一 部分.json", *downloads], "wikipedia": "wiki.xml"}

    def read_times():
        folder = tmp_path / "results" / "knowledge"
        return {
            path: path.stat().st_mtime_ns
            for path in [*folder.glob("wikidata/*"), folder / "articles.parquet"]
        }

    assert run(knowledge=knowledge, downloads=downloads) == {"李白": ["PER"], "诗仙": ["PER"]}
    assert "PER: Q5" in (tmp_path / "results/logs/knowledge/lexicon.log").read_text("utf-8")
    first = read_times()
    assert len(first) == 3

    knowledge |= {
        "wikidata": knowledge["wikidata"][::-1],
        "types": {"POET": "Q10"},
        "name_lists": "names.tsv",
    }
    downloads["data/part 2.json.gz"]["url"] += "?mirror"
    assert run(knowledge=knowledge, downloads=downloads) == {
        "李白": ["POET"],
        "诗仙": ["POET"],
        "长安": ["LOC"],
    }
    assert read_times() == first
    assert len(server.requests) == 1
