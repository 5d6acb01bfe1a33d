"""The link statistics behind the paper's features (section 4.2 B).

Leaves these in the database:

    page_counts(page, inlinks, linkers)
    link_counts(key, type, links)
    name_counts(key, documents, inlinks, sitelinks)
"""

from duanwen.knowledge.database import Database


def count_links(db: Database) -> None:
    db.execute("""
        CREATE TABLE page_counts AS
        SELECT target AS page, count(*) AS inlinks,
            count(DISTINCT source) FILTER (source != target) AS linkers
        FROM links SEMI JOIN pages ON page = target GROUP BY target;

        CREATE TABLE link_counts AS
        SELECT key, type, sum(links)::BIGINT AS links
        FROM bearers JOIN (
            SELECT source AS page, type, count(*) AS links
            FROM (FROM links SEMI JOIN pages ON page = source) JOIN page_types ON page = target GROUP BY ALL
        ) USING (page)
        GROUP BY ALL ORDER BY key;

        CREATE TABLE name_counts AS
        SELECT key, count(*) AS bearers, count(*) + coalesce(sum(linkers), 0)::BIGINT AS documents,
            coalesce(sum(inlinks), 0)::BIGINT AS inlinks, sum(sitelinks)::BIGINT AS sitelinks
        FROM bearers JOIN pages USING (page) LEFT JOIN page_counts USING (page) GROUP BY key ORDER BY key;

        -- That sum is exact for a name with one bearer. Among several, a page may be counted twice.
        CREATE TABLE shared AS FROM bearers SEMI JOIN (FROM name_counts WHERE bearers > 1) USING (key);
        UPDATE name_counts SET documents = exact.documents
        FROM (
            SELECT key, count(DISTINCT page) AS documents
            FROM (FROM shared UNION ALL SELECT key, source FROM shared JOIN links ON target = page)
            GROUP BY key
        ) AS exact
        WHERE exact.key = name_counts.key;

        -- A list's count is the same sign of fame as in-links are, and is stored with them, in 32 bits.
        CREATE OR REPLACE TABLE name_counts AS
        SELECT key, documents, sitelinks,
            least(coalesce(inlinks, 0) + coalesce(ceil(popularity), 0), 1e9)::BIGINT AS inlinks
        FROM name_counts
        FULL JOIN (SELECT key, max(popularity) AS popularity FROM forms WHERE popularity > 0 GROUP BY key)
        USING (key) ORDER BY key;
    """)
