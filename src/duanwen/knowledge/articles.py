"""Wikipedia's articles join the graph: their titles, redirects and anchors as names, and their links.

An article is the page of the item that has it as sitelink. One without an item becomes a page of its own,
with a negative number and no type. Adds to `pages`, `spellings` and `links`.
"""

from collections.abc import Sequence

from duanwen.files import StrPath
from duanwen.knowledge import tables
from duanwen.knowledge.database import Database, scan

# A text becomes a page's name once this many articles link to the page with it, and they are this share of
# all that use the text. That keeps out [[周杰伦|他]] and [[美国国家足球队|美国]].
MIN_ANCHOR_ARTICLES = 2
MIN_ANCHOR_SHARE = 0.1


def add_articles(db: Database, dumps: Sequence[StrPath]) -> None:
    if not dumps:
        return
    scan(db, "articles", tables.ARTICLES, dumps)
    db.execute(f"""
        CREATE TABLE article_pages AS
        SELECT title, coalesce(id, -row_number() OVER (ORDER BY title))::INTEGER AS page
        FROM (SELECT DISTINCT title FROM articles WHERE redirect IS NULL)
        LEFT JOIN (SELECT title, min(id) AS id FROM entities WHERE title IS NOT NULL GROUP BY title)
        USING (title);
        CREATE TABLE titles AS
        SELECT title, page, normalise(title) AS name FROM (
            FROM article_pages UNION
            SELECT articles.title, page FROM articles JOIN article_pages ON article_pages.title = redirect
        );

        -- Chinese Wikipedia follows a link to 臺北 to the article 台北, so a title that is not found as it is
        -- written is looked for by its normalised form.
        CREATE VIEW written AS
        SELECT page AS source, unnest(links) AS title, unnest(anchors) AS anchor
        FROM articles JOIN article_pages USING (title) ANTI JOIN excluded ON id = page;
        CREATE TABLE targets AS
        SELECT title, page FROM titles
        UNION ALL
        SELECT title, page FROM (
            SELECT *, normalise(title) AS name
            FROM (SELECT title FROM written EXCEPT SELECT title FROM titles)
        )
        JOIN (SELECT name, min(page) AS page FROM titles GROUP BY name HAVING min(page) = max(page))
        USING (name);
        CREATE TABLE article_links AS
        SELECT source, page AS target, anchor FROM written JOIN targets USING (title);

        INSERT INTO pages SELECT page, title, title, 0 FROM article_pages WHERE page < 0;
        INSERT INTO links SELECT source, target FROM article_links;
        INSERT INTO spellings
        SELECT spelling, page, 'wikipedia' FROM (
            SELECT title AS spelling, page FROM titles
            UNION
            SELECT anchor, target FROM (
                SELECT anchor, target, count(*) AS uses
                FROM (SELECT DISTINCT * FROM article_links WHERE anchor IS NOT NULL) GROUP BY ALL
            )
            QUALIFY uses >= greatest(
                {MIN_ANCHOR_ARTICLES}, {MIN_ANCHOR_SHARE} * sum(uses) OVER (PARTITION BY anchor)
            )
        ) ANTI JOIN excluded ON id = page;
        DROP TABLE article_links; DROP TABLE targets; DROP TABLE titles;
    """)
