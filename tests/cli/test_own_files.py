"""The first section of docs/formats.md, as it is written there."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import openpyxl

from duanwen.formats.labelled import read_labelled
from duanwen.formats.source import Source

ROOT = Path(__file__).parents[2]


def test_from_an_export_a_workbook_and_a_csv_to_a_tagged_csv(tmp_path, new_run):
    labelled = read_labelled(Source.of(ROOT / "example/train.conll"))
    export = [{"id": n, "text": one.text, "label": list(one.spans)} for n, one in enumerate(labelled)]
    (tmp_path / "doccano.jsonl").write_text("\n".join(map(json.dumps, export)))
    book = openpyxl.Workbook()
    for row in (["品牌", "分类"], ["腾讯", "CORP"], ["华为", "CORP"]):
        book.active.append(row)
    book.save(tmp_path / "brands.xlsx")
    queries = (ROOT / "example/queries.txt").read_text("utf-8").splitlines()
    rows = [["id", "query"], *([f"{n:03}", text] for n, text in enumerate(["", "腾讯的股价", *queries]))]
    with (tmp_path / "queries.csv").open("w", encoding="gbk", newline="") as file:
        csv.writer(file).writerows(rows)

    config, commands = re.findall(r"(?s)```\w+\n(.*?)```", (ROOT / "docs/formats.md").read_text("utf-8"))[:2]
    tiny = new_run().config
    small = "".join(f"{key}: {json.dumps(tiny[key])}\n" for key in ("encoder", "taggers", "distil"))
    (tmp_path / "mine.yaml").write_text(config + small, "utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["sh", "-ec", commands], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)

    with (tmp_path / "tagged.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *tagged = csv.reader(file)
    assert (header, [row[:2] for row in tagged]) == (["id", "query", "entities"], rows[1:])
    empty, [company] = (json.loads(row[2]) for row in tagged[:2])
    assert (empty, company["text"], company["type"]) == ([], "腾讯", "CORP")
