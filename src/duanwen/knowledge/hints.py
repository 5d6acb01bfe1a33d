"""What a qualifier says about a name's type: 英雄 (电影) is probably a creative work.

No word lists are used. This module gathers the evidence, and `qualifiers` weighs it. Leaves in the database:

    hints(key, type, share)
"""

import numpy as np
import pyarrow as pa

from duanwen.knowledge.database import Database
from duanwen.knowledge.qualifiers import MAX_SUFFIX, TypeCounts, type_shares

MIN_SHARE = 0.05
"""Smaller shares are not stored."""

# These bound the memory that the estimate takes, whatever the size of the lexicon.
_MAX_TYPES = 32
_MAX_EXAMPLES = 200_000

# Four sources of witnesses to what a qualifier's suffix means. Each gives (suffix, id, type): a row for each
# type of each witness, with NULL for an item of no type.

# Items, and typed entries of name lists, that carry the qualifier: 英雄 (电影).
_CARRIERS = """
    SELECT suffix, coalesce(page::VARCHAR, base) AS id, coalesce(page_types.type, carriers.type) AS type
    FROM (FROM qualified WHERE page > 0 OR type IS NOT NULL) AS carriers
    LEFT JOIN page_types USING (page) JOIN suffixes USING (pattern)
"""
# The class that is named so, and its instances: 电影 is Q11424.
_INSTANCES = """
    SELECT suffix, id, type
    FROM (SELECT id, unnest(classes) AS page FROM kept) JOIN meanings USING (page)
    LEFT JOIN (SELECT page AS id, type FROM page_types) USING (id)
    UNION ALL SELECT suffix, page, type FROM meanings JOIN class_types USING (page)
"""
# Named items that link to the item that is named so: people, for the occupation 歌手.
_LINKERS = """
    SELECT suffix, source AS id, type
    FROM links JOIN meanings ON meanings.page = target SEMI JOIN pages ON pages.page = source
    LEFT JOIN page_types ON page_types.page = source
"""
# Names that end so: 微软公司 for 公司.
_HEADS = f"""
    SELECT suffix, id, type FROM (
        SELECT key AS id, type, right(name, unnest(range(1, least(length(name), {MAX_SUFFIX + 1})))) AS suffix
        FROM examples
    ) SEMI JOIN suffixes USING (suffix)
"""


def infer_hints(db: Database) -> None:
    db.execute(f"""
        CREATE TABLE hints (key INTEGER, type VARCHAR, share FLOAT);

        -- A pattern is a qualifier with its numbers blanked: (2002年电影) and (1997年电影) are one.
        CREATE TABLE qualified AS
        SELECT key, base, page, type, regexp_replace(qualifier, '[0-9]+', '0', 'g') AS pattern
        FROM forms WHERE qualifier IS NOT NULL;
        CREATE TABLE suffixes AS
        SELECT DISTINCT pattern, right(pattern, unnest(range(1, {MAX_SUFFIX + 1}))) AS suffix
        FROM (SELECT DISTINCT pattern FROM qualified);
        CREATE TABLE meanings AS
        SELECT name AS suffix, page FROM names SEMI JOIN suffixes ON name = suffix JOIN bearers USING (key)
        WHERE length(name) > 1;

        -- A sample of the names whose types are known, or known to be none.
        CREATE TABLE examples AS
        SELECT key, name, type
        FROM (
            SELECT key FROM (SELECT key FROM bearers WHERE page > 0 UNION SELECT key FROM name_types)
            ORDER BY hash(key), key LIMIT {_MAX_EXAMPLES}
        ) JOIN names USING (key) LEFT JOIN name_types USING (key);

        -- The last column stands for "none of the types".
        CREATE TABLE type_columns AS
        SELECT type, row_number() OVER (ORDER BY type NULLS LAST) - 1 AS place
        FROM (
            (SELECT type FROM name_types GROUP BY type ORDER BY count(*) DESC, type LIMIT {_MAX_TYPES})
            UNION ALL SELECT NULL
        );
        CREATE TABLE pairs AS
        SELECT base, pattern, row_number() OVER (ORDER BY base, pattern) - 1 AS pair
        FROM (SELECT DISTINCT base, pattern FROM qualified);
    """)
    [(columns,)] = db.sql("SELECT count(*) FROM type_columns").fetchall()
    pairs = db.sql("SELECT base, pattern FROM pairs ORDER BY pair").to_arrow_table().to_pydict()
    if columns == 1 or not pairs["base"]:
        return
    shares = type_shares(
        pairs["base"],
        pairs["pattern"],
        examples=_counts(db, "SELECT name AS suffix, key AS id, type FROM examples", columns),
        witnesses=[_counts(db, query, columns) for query in (_CARRIERS, _INSTANCES, _LINKERS, _HEADS)],
    )
    pair, place = np.nonzero(shares[:, :-1] >= MIN_SHARE)
    db.from_arrow(pa.table({"pair": pair, "place": place, "share": shares[pair, place]})).create(
        "pair_shares"
    )
    # Whole thousandths, rounded down: the sum stays within 1, and does not depend on the order of adding.
    db.execute(f"""
        INSERT INTO hints
        SELECT key, type, sum(floor(share * 1000)::INTEGER) // any_value(pairs) / 1000 AS mean
        FROM (
            SELECT key, pair, count(*) OVER (PARTITION BY key) AS pairs
            FROM (SELECT DISTINCT key, pair FROM qualified JOIN pairs USING (base, pattern))
        ) JOIN pair_shares USING (pair) JOIN type_columns USING (place)
        GROUP BY key, type HAVING mean >= {MIN_SHARE} ORDER BY key
    """)


def _counts(db: Database, witnesses: str, columns: int) -> TypeCounts:
    """Each string's witnesses by type. One with several types is divided among them."""
    rows = db.sql(f"""
        SELECT suffix, place, types, count(*) AS witnesses
        FROM (
            SELECT *, count(*) OVER (PARTITION BY suffix, id) AS types
            FROM (SELECT DISTINCT * FROM ({witnesses}))
        ) AS found
        JOIN type_columns ON found.type IS NOT DISTINCT FROM type_columns.type
        GROUP BY ALL ORDER BY ALL
    """).fetchnumpy()
    strings, row = np.unique(rows["suffix"], return_inverse=True)
    counts = np.zeros((len(strings), columns))
    np.add.at(counts, (row, rows["place"]), rows["witnesses"] / rows["types"])
    return TypeCounts(strings.tolist(), counts)
