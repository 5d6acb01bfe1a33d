"""Spellings become normalised names, with the qualifiers that they carry.

Leaves these in the database:

    forms(key, spelling, base, qualifier, page, type, source, popularity)   each way that a name was met
    names(key, name)        keys count from 0 in the order of the names
    bearers(key, page)      the pages that bear each name
    name_types(key, type)   from those pages, and from typed lists
"""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from duanwen.formats.name_lists import read_names
from duanwen.formats.source import Source
from duanwen.knowledge.database import Database, load

_LISTED = pa.schema(
    {"spelling": pa.string(), "type": pa.string(), "popularity": pa.float64(), "source": pa.string()}
)

# Without the space, the brackets are part of the name: 氧化钽(V).
_QUALIFIED = r"^(.*\S)(?:[\s_]+\(|\s*（)([^()（）]+)[)）]$"


def load_names(db: Database, name_lists: Sequence[Source]) -> None:
    named = [(source, Path(source).name) for source in name_lists]
    rows = ((*row[:3], name) for source, name in named for row in read_names(source))
    load(db, "listed", _LISTED, rows)
    db.execute(f"""
        CREATE TABLE normalised AS
        SELECT normalise(spelling) AS name, spelling, NULL::VARCHAR AS base, NULL::VARCHAR AS qualifier,
            page, type, source, popularity
        FROM (FROM spellings UNION ALL BY NAME FROM listed);

        -- Text mentions both 英雄(电影) and 英雄, so a qualified spelling gives both names.
        CREATE MACRO part(spelling, number) AS regexp_extract(spelling, '{_QUALIFIED}', number);
        UPDATE normalised
        SET base = normalise(part(spelling, 1)), qualifier = nullif(normalise(part(spelling, 2)), '')
        WHERE right(spelling, 1) IN (')', '）');
        INSERT INTO normalised
        SELECT * REPLACE (base AS name, part(spelling, 1) AS spelling)
        FROM normalised WHERE qualifier IS NOT NULL;

        CREATE TABLE names AS
        SELECT (row_number() OVER (ORDER BY name) - 1)::INTEGER AS key, name
        FROM (SELECT DISTINCT name FROM normalised WHERE name != '');
        CREATE TABLE forms AS
        SELECT key, spelling, base, qualifier, page, type, source, popularity
        FROM normalised JOIN names USING (name) ORDER BY key;
        CREATE TABLE bearers AS SELECT DISTINCT key, page FROM forms WHERE page IS NOT NULL ORDER BY key;
        CREATE TABLE name_types AS
        SELECT key, type FROM forms WHERE type IS NOT NULL
        UNION SELECT key, type FROM bearers JOIN page_types USING (page) ORDER BY key;
        DROP TABLE normalised; DROP TABLE listed; DROP TABLE spellings;
    """)
