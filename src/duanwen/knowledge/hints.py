from duanwen.knowledge.database import Database


def infer_hints(db: Database) -> None:
    db.execute("""
        CREATE TABLE qualified AS SELECT DISTINCT key, qualifier FROM forms WHERE qualifier IS NOT NULL;
        CREATE TABLE suffixes AS SELECT qualifier, qualifier[i:] AS name FROM (SELECT qualifier, unnest(range(1, length(qualifier))) AS i FROM (SELECT DISTINCT qualifier FROM qualified));
        CREATE TABLE ev AS SELECT name, type, count(*) AS n FROM names JOIN bearers USING (key) JOIN links ON target = bearers.page JOIN page_types ON page_types.page = source WHERE name IN (SELECT name FROM suffixes) GROUP BY ALL;
        CREATE TABLE qh AS SELECT qualifier, type, n / (1 + sum(n) OVER (PARTITION BY qualifier)) AS share FROM (FROM suffixes JOIN ev USING (name) QUALIFY length(name) = max(length(name)) OVER (PARTITION BY qualifier));
        CREATE TABLE hints AS SELECT key, type, sum(share / n) AS share FROM (SELECT *, count(*) OVER (PARTITION BY key) n FROM qualified) JOIN qh USING (qualifier) GROUP BY ALL ORDER BY key;
    """)
