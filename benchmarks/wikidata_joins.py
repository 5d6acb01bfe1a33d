"""Time the joins behind the lexicon on generated items, at a tenth of the size and at the whole.

python benchmarks/wikidata_joins.py SCRATCH_FOLDER

An item has two names and ten links. One name in ten is shared with other items, one in twenty has a
qualifier, and links go mostly to a few popular items, as they do in Wikidata.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from wikidata_measure import measure

from duanwen.compute.runtime import available_cores
from duanwen.knowledge import tables
from duanwen.knowledge.build import Outputs, build_lexicon

CLASSES = 10_000
TYPES = {kind: [f"Q{root}"] for root, kind in enumerate(["PER", "GRP", "CORP", "CW", "PROD", "LOC"], 8)}


def make_items(path: Path, items: int, unnamed: int = 0) -> None:
    db = duckdb.connect()
    db.execute("""
        SET enable_progress_bar = false;
        CREATE MACRO draw(a, b) AS hash(a * 16 + b) % 1000000007 / 1000000007;
        CREATE MACRO han(n, place) AS chr((19968 + hash(n * 4 + place) % 5000)::INTEGER);
        CREATE MACRO word(n) AS han(n, 0) || han(n, 1) || han(n, 2) || han(n, 3);
    """)
    rows = db.sql(f"""
        SELECT id, if(id > {items}, NULL, word(id)) AS label,
            if(id > {items}, [], [label, CASE
                WHEN id % 5 = 0 THEN word(-(draw(id, 0) * {items // 20})::BIGINT)
                WHEN id % 10 = 1 THEN label || ' (' || word(({CLASSES} ** draw(id, 0))::BIGINT) || ')'
                ELSE word(id + {items}) END]) AS names,
            label AS title, id % 7 AS sitelinks,
            [1 + (draw(id, 1) * {CLASSES})::INTEGER] AS classes,
            if(id BETWEEN 2 AND {CLASSES}, [id // 2], []) AS parents,
            classes || [({items} ** draw(id, link))::INTEGER FOR link IN range(2, 11)] AS links
        FROM range(1, {items + unnamed + 1}) AS ids(id)
    """)
    tables.write_table(path, tables.ENTITIES, rows.to_arrow_reader(100_000))


def build(entities: Path, *articles: Path) -> None:
    outputs = Outputs.under(entities.parent)
    build_lexicon(
        outputs, types=TYPES, exclude=[], entities=[entities], articles=articles, threads=available_cores()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--items", type=int, nargs="+", default=[500_000, 5_000_000])
    parser.add_argument("--unnamed", type=int, default=0, help="further items, with links and no name")
    arguments = parser.parse_args()

    for items in arguments.items:
        with TemporaryDirectory(dir=arguments.scratch) as folder:
            entities = Path(folder, "entities.parquet")
            make_items(entities, items, arguments.unnamed)
            seconds, peak = measure(build, entities)
            names = tables.open_table(Outputs.under(folder).lexicon).metadata.num_rows
            total = items + arguments.unnamed
            print(f"{total:,} items, {10 * total:,} links, {names:,} names: {seconds:.1f} s, peak {peak} MB")


if __name__ == "__main__":
    main()
