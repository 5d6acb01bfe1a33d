"""Join dumps and name lists into the lexicon, the link counts and the items."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from duanwen.files import StrPath
from duanwen.formats.source import Source
from duanwen.knowledge import tables
from duanwen.knowledge.articles import add_articles
from duanwen.knowledge.database import Database, scratch_database
from duanwen.knowledge.graph import load_graph, root_table
from duanwen.knowledge.hints import infer_hints
from duanwen.knowledge.names import load_names
from duanwen.knowledge.statistics import count_links
from duanwen.knowledge.wikidata import check_whole

logger = logging.getLogger(__name__)

# DuckDB cannot spill lists while it gathers them, so the outputs are made this many names at a time.
SLICE = 250_000

_LEXICON = """
    SELECT name, spelling, coalesce(types, []) AS types, coalesce(qualifiers, []) AS qualifiers,
        coalesce(hints, []) AS hints, sources, coalesce(documents, 0) AS documents,
        coalesce(inlinks, 0) AS inlinks, coalesce(sitelinks, 0) AS sitelinks
    FROM (FROM names WHERE {keys})
    JOIN (
        SELECT key, min(spelling) AS spelling, list_sort(list_distinct(list(qualifier))) AS qualifiers,
            list_sort(list_distinct(list(source))) AS sources
        FROM forms WHERE {keys} GROUP BY key
    ) USING (key)
    LEFT JOIN (SELECT key, list_sort(list(type)) AS types FROM name_types WHERE {keys} GROUP BY key)
    USING (key)
    LEFT JOIN (
        SELECT key, list(struct_pack(type, share := share::FLOAT) ORDER BY share DESC, type) AS hints
        FROM hints WHERE {keys} GROUP BY key
    ) USING (key)
    LEFT JOIN (FROM name_counts WHERE {keys}) USING (key)
    ORDER BY key
"""

_LINK_COUNTS = (
    "SELECT name, type, links FROM link_counts JOIN names USING (key) WHERE {keys} ORDER BY key, type"
)

_ITEMS = """
    SELECT name, 'Q' || page AS qid, label, types, sitelinks, inlinks
    FROM (
        SELECT key, page, label, sitelinks, inlinks, list_sort(list_distinct(list(type))) AS types
        FROM item_rows WHERE {keys} GROUP BY ALL
    ) JOIN (FROM names WHERE {keys}) USING (key)
    ORDER BY key, page
"""


class Outputs(NamedTuple):
    """Where the four tables go."""

    lexicon: StrPath
    link_counts: StrPath
    items: StrPath
    roots: StrPath

    @classmethod
    def under(cls, folder: StrPath) -> "Outputs":
        return cls(*(Path(folder, f"{name}.parquet") for name in cls._fields))


def build_lexicon(
    outputs: Outputs,
    *,
    types: Mapping[str, Sequence[str]],
    exclude: Sequence[str],
    entities: Sequence[StrPath] = (),
    articles: Sequence[StrPath] = (),
    name_lists: Sequence[Source] = (),
    threads: int = 1,
    memory_mb: int = 6000,
) -> None:
    """Write the tables from the outputs of `read_dump` and `read_articles`, and from name lists."""
    check_whole(entities)
    with scratch_database(Path(outputs.lexicon).parent, threads=threads, memory_mb=memory_mb) as db:
        load_graph(db, entities, types=types, exclude=exclude)
        roots = root_table(db)
        add_articles(db, articles)
        load_names(db, name_lists)
        count_links(db)
        infer_hints(db)
        db.execute("""
            CREATE TABLE item_rows AS
            SELECT key, page, label, sitelinks, coalesce(inlinks, 0) AS inlinks, type
            FROM bearers JOIN pages USING (page) LEFT JOIN page_counts USING (page)
            LEFT JOIN page_types USING (page) WHERE page > 0 ORDER BY key
        """)
        [(names, typed, hinted, pages)] = db.sql("""
            SELECT (SELECT count(*) FROM names), (SELECT count(DISTINCT key) FROM name_types),
                (SELECT count(DISTINCT key) FROM hints),
                (SELECT count(*) FROM kept) + (SELECT count(*) FROM pages WHERE page < 0)
        """).fetchall()
        tables.write_table(outputs.roots, tables.ROOTS, [roots])
        tables.write_table(outputs.items, tables.ITEMS, _slices(db, _ITEMS, names))
        tables.write_table(outputs.link_counts, tables.LINK_COUNTS, _slices(db, _LINK_COUNTS, names))
        tables.write_table(
            outputs.lexicon, tables.LEXICON, _slices(db, _LEXICON, names), metadata={"pages": str(pages)}
        )
    logger.info(f"{names:,} names, {typed:,} with a type and {hinted:,} with a hint; {pages:,} pages")


def _slices(db: Database, query: str, names: int) -> Iterator[pa.Table]:
    for first in range(0, names, SLICE):
        yield db.sql(query.format(keys=f"key BETWEEN {first} AND {first + SLICE - 1}")).to_arrow_table()
