"""Time the Wikipedia reader on real pages repeated, and the joins with generated articles.

python benchmarks/wikidata_articles.py PAGES_ARTICLES_HEAD SCRATCH_FOLDER

Each generated item has an article with forty links, a quarter of them under another name of their target.
"""

import argparse
import math
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from wikidata_joins import build, make_items
from wikidata_measure import measure
from xopen import xopen

from duanwen.knowledge import tables
from duanwen.knowledge.wikipedia import read_articles

LINKS = 40


def make_xml(path: Path, head: Path, megabytes: int) -> float:
    with xopen(head, "rb") as stream:
        xml = stream.read()
    start, end = xml.index(b"<page>"), xml.rindex(b"</mediawiki>")
    with path.open("wb") as dump:
        dump.writelines(
            [xml[:start], *[xml[start:end]] * math.ceil(megabytes * 1e6 / (end - start)), xml[end:]]
        )
    return path.stat().st_size / 1e6


def make_articles(path: Path, entities: Path, articles: int) -> None:
    db = duckdb.connect()
    db.execute("SET enable_progress_bar = false")
    db.read_parquet(str(entities)).create_view("items")
    db.execute("CREATE TABLE names AS SELECT id, title, names[2] AS alias FROM items")
    query = f"""
        SELECT own.title, NULL AS redirect, list(other.title) AS links,
            list(if(link % 4 = 0, other.alias, other.title)) AS anchors
        FROM (
            SELECT link, 1 + link // {LINKS} AS source,
                ({articles} ** (hash(link) % 1000003 / 1000003))::INTEGER AS target
            FROM range($first, $first + 1000000) AS links(link)
        ) JOIN names AS own ON own.id = source JOIN names AS other ON other.id = target
        GROUP BY own.title
    """
    parts = (
        db.sql(query, params={"first": first}).to_arrow_table() for first in range(0, articles * LINKS, 10**6)
    )
    tables.write_table(path, tables.ARTICLES, parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("head", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[150, 600])
    parser.add_argument("--articles", type=int, default=1_000_000)
    arguments = parser.parse_args()

    with TemporaryDirectory(dir=arguments.scratch) as folder:
        xml, entities, articles = (Path(folder, name) for name in ("xml", "entities", "articles"))
        for megabytes in arguments.megabytes:
            size = make_xml(xml, arguments.head, megabytes)
            seconds, peak = measure(read_articles, xml, articles)
            print(f"{size:,.0f} MB of XML in {seconds:.1f} s, {size / seconds:.0f} MB/s, peak {peak} MB")
        count = arguments.articles
        make_items(entities, count)
        make_articles(articles, entities, count)
        seconds, peak = measure(build, entities, articles)
        print(f"{count:,} items and articles, {LINKS * count:,} page links: {seconds:.1f} s, peak {peak} MB")


if __name__ == "__main__":
    main()
