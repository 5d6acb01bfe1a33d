"""Time `duanwen tag` on tables against plain lines of the same texts, in one run.

    python benchmarks/tables.py MODEL TEXTS [--rows 100000]

MODEL is a model folder, such as results/model-fast. TEXTS has a query a line. Use a quiet machine.
"""

import argparse
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter

import pandas as pd

from duanwen.formats.source import Source
from duanwen.formats.texts import read_texts

DUANWEN = Path(sys.executable).with_name("duanwen")


def write_inputs(texts: list[str], folder: Path) -> None:
    (folder / "in.txt").write_text("".join(f"{text}\n" for text in texts), "utf-8")
    rows = range(len(texts))
    frame = pd.DataFrame(
        {"id": [f"{row:07}" for row in rows], "query": texts, "count": [r % 97 for r in rows]}
    )
    frame.to_csv(folder / "in.csv", index=False)
    frame.to_json(folder / "in.jsonl", orient="records", lines=True, force_ascii=False)
    frame.to_parquet(folder / "in.parquet")
    frame.to_excel(folder / "in.xlsx", index=False, engine="xlsxwriter")


def seconds(model: Path, folder: Path, suffix: str) -> float:
    table = [] if suffix == "txt" else ["--column", "query", "--output", folder / f"out.{suffix}"]
    with (folder / "printed").open("wb") as printed:
        start = perf_counter()
        subprocess.run(
            [DUANWEN, "tag", folder / f"in.{suffix}", "--model", model, *table], stdout=printed, check=True
        )
        return perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("texts", type=Source.of)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=2, help="the best time of these counts")
    arguments = parser.parse_args()
    suffixes = ["txt", "csv", "jsonl", "parquet", "xlsx"]
    with tempfile.TemporaryDirectory() as scratch:
        write_inputs(list(islice(cycle(read_texts(arguments.texts)), arguments.rows)), Path(scratch))
        rounds = [
            [seconds(arguments.model, Path(scratch), suffix) for suffix in suffixes]
            for _ in range(arguments.rounds)
        ]
    best = [min(times) for times in zip(*rounds, strict=True)]
    print(f"| {arguments.rows:,} rows | Seconds | Against plain lines |\n|---|---|---|")
    for suffix, taken in zip(suffixes, best, strict=True):
        print(f"| .{suffix} | {taken:.1f} | {taken / best[0]:.2f} |")
