"""Time the dump reader against qwikidata, on a dump made by repeating real excerpts.

python benchmarks/wikidata_reader.py EXCERPTS_FOLDER SCRATCH_FOLDER

The excerpts are cuts of Wikidata JSON dumps, plain or compressed.
"""

import argparse
import gzip
import math
from collections import deque
from pathlib import Path
from tempfile import TemporaryDirectory

from qwikidata.json_dump import WikidataJsonDump
from wikidata_measure import measure
from wikidata_reference import reference_rows
from xopen import xopen

from duanwen.compute.runtime import available_cores
from duanwen.knowledge import tables
from duanwen.knowledge.settings import CHINESE
from duanwen.knowledge.wikidata import read_dump


def make_dump(path: Path, excerpts: Path, gigabytes: float) -> float:
    """Write a gzipped dump of at least that much JSON, and return its size in MB."""
    lines = []
    for excerpt in sorted(excerpts.iterdir()):
        with xopen(excerpt, "rb") as stream:
            lines += [line.rstrip(b",\n") + b",\n" for line in stream if line.startswith(b"{")]
    body = b"".join(lines)
    copies = math.ceil(gigabytes * 1e9 / len(body))
    with path.open("wb") as dump:
        dump.writelines([gzip.compress(b"[\n"), *[gzip.compress(body, 6)] * copies, gzip.compress(b"]\n")])
    return len(body) * copies / 1e6


def with_duanwen(dump: Path, output: Path, threads: int) -> None:
    read_dump(dump, output, languages=CHINESE, threads=threads)


def with_qwikidata(dump: Path, output: Path) -> None:
    batches = tables.batches(reference_rows(str(dump), CHINESE), tables.ENTITIES)
    tables.write_table(output, tables.ENTITIES, batches)


def only_iterate(dump: Path) -> None:
    deque(WikidataJsonDump(str(dump)), maxlen=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("excerpts", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--gigabytes", type=float, default=2)
    arguments = parser.parse_args()

    with TemporaryDirectory(dir=arguments.scratch) as folder:
        dump, large, ours, theirs = (
            Path(folder, name) for name in ("a.json.gz", "b.json.gz", "ours", "theirs")
        )
        size = make_dump(dump, arguments.excerpts, arguments.gigabytes)
        large_size = make_dump(large, arguments.excerpts, 4 * arguments.gigabytes)
        cores = available_cores()
        runs = {
            "qwikidata, the table": (size, with_qwikidata, dump, theirs),
            "qwikidata, iterating only": (size, only_iterate, dump),
            "duanwen, 1 core": (size, with_duanwen, dump, ours, 1),
            f"duanwen, {cores} cores": (size, with_duanwen, dump, ours, cores),
            "duanwen, 1 core, 4 times the dump": (large_size, with_duanwen, large, Path(folder, "large"), 1),
        }
        for name, (megabytes, *call) in runs.items():
            seconds, peak = measure(*call)
            speed = megabytes / seconds
            print(f"{name}: {megabytes:,.0f} MB in {seconds:.1f} s, {speed:.0f} MB/s, peak {peak} MB")
        if not tables.read_table(ours).equals(tables.read_table(theirs)):
            raise SystemExit("The two readers gave different rows.")
        print("Both readers gave the same rows.")


if __name__ == "__main__":
    main()
