"""Pages, their types and their links, from the tables of a Wikidata dump.

Leaves these in the database:

    pages(page, label, title, sitelinks)   items with a name
    spellings(spelling, page, source)      their names, as written
    page_types(page, type)                 for every item, with a name or not
    class_types(page, type)                the roots, and the classes below them
    links(source, target)                  a row a statement
"""

import logging
from collections.abc import Mapping, Sequence

import pyarrow as pa

from duanwen.files import StrPath
from duanwen.knowledge import tables
from duanwen.knowledge.database import Database, load, scan

logger = logging.getLogger(__name__)

_ROOTS = pa.schema({"type": pa.string(), "root": pa.int32()})


def load_graph(
    db: Database, dumps: Sequence[StrPath], *, types: Mapping[str, Sequence[str]], exclude: Sequence[str]
) -> None:
    roots = [(kind, int(qid[1:])) for kind, qids in types.items() for qid in dict.fromkeys(qids)]
    load(db, "roots", _ROOTS, [*roots, *((None, int(qid[1:])) for qid in exclude)])
    scan(db, "dump", tables.ENTITIES, dumps)
    db.execute("""
        -- Parts of a dump may overlap, and then an item's last copy counts.
        CREATE TABLE repeated AS SELECT id, max(position) AS last FROM dump GROUP BY id HAVING count(*) > 1;
        CREATE VIEW entities AS
        SELECT dump.* FROM dump LEFT JOIN repeated USING (id) WHERE last IS NULL OR position = last;

        CREATE TABLE subclasses AS SELECT id AS child, unnest(parents) AS parent FROM entities;
        -- UNION drops the rows that it has seen, which ends a cycle.
        CREATE TABLE below AS
        WITH RECURSIVE closure(type, root, class) AS (
            SELECT type, root, root FROM roots
            UNION
            SELECT type, root, child FROM closure JOIN subclasses ON parent = class
        ) FROM closure;

        -- A product line such as "iPhone" is often a class and an instance of nothing.
        CREATE TABLE members AS
        SELECT DISTINCT id, type, root
        FROM (SELECT id, unnest(if(len(classes) > 0, classes, parents)) AS class FROM entities)
        JOIN below USING (class);

        CREATE TABLE excluded AS SELECT DISTINCT id FROM members WHERE type IS NULL;
        CREATE VIEW kept AS FROM entities ANTI JOIN excluded USING (id);
        CREATE TABLE pages AS SELECT id AS page, label, title, sitelinks FROM kept WHERE len(names) > 0;
        CREATE TABLE spellings AS
        SELECT unnest(names) AS spelling, id AS page, 'wikidata' AS source FROM kept;
        CREATE TABLE page_types AS
        SELECT DISTINCT id AS page, type FROM members ANTI JOIN excluded USING (id);
        CREATE TABLE class_types AS SELECT DISTINCT class AS page, type FROM below WHERE type IS NOT NULL;
        CREATE TABLE links AS SELECT id AS source, unnest(links) AS target FROM kept;
    """)


def root_table(db: Database) -> pa.Table:
    """`tables.ROOTS`, also logged, so that a root that brings too much or nothing is seen."""
    roots = db.sql("""
        SELECT type, 'Q' || root AS qid, label, coalesce(items, 0) AS items
        FROM roots
        LEFT JOIN (SELECT id AS root, label FROM entities SEMI JOIN roots ON root = id) USING (root)
        LEFT JOIN (
            SELECT type, root, count(*) AS items FROM members SEMI JOIN pages ON page = id GROUP BY ALL
        ) USING (type, root)
        WHERE type IS NOT NULL ORDER BY roots.rowid
    """).to_arrow_table()
    for root in roots.to_pylist():
        label = root["label"] or "no label in the dump"
        logger.info(
            "%s: %s (%s) brought %s named items", root["type"], root["qid"], label, f"{root['items']:,}"
        )
    return roots
