"""Dumps and name lists become the lexicon. A dump is read once, whatever is later made of it."""

from hashlib import sha256

# A part's table is named after its path, so that adding or reordering parts leaves the others alone.
DUMP_PARTS = {
    sha256(path.encode()).hexdigest()[:12]: path for path in settings.knowledge.wikidata
}
# Decompressing bzip2 takes far longer than parsing what comes out.
DUMP_MINUTES_PER_MB = 0.02 if any(path.endswith(".bz2") for path in DUMP_PARTS.values()) else 0.002


rule dump:
    input:
        dump=lambda wildcards: DUMP_PARTS[wildcards.part],
    output:
        entities="results/knowledge/wikidata/{part}.parquet",
    log:
        "results/logs/knowledge/wikidata/{part}.log",
    wildcard_constraints:
        part="[0-9a-f]{12}",
    conda:
        ENVIRONMENT
    # One core decompresses, and keeps about three others busy.
    threads: 4
    resources:
        mem_mb=memory(2000),
        runtime=minutes(10, per_input_mb=DUMP_MINUTES_PER_MB),
    params:
        stage=stage("dump"),
        languages=settings.knowledge.languages,
    script:
        "../scripts/read_dump.py"


rule articles:
    input:
        dump=settings.knowledge.wikipedia or [],
    output:
        articles="results/knowledge/articles.parquet",
    log:
        "results/logs/knowledge/articles.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2000),
        runtime=minutes(10, per_input_mb=0.03),
    params:
        stage=stage("articles"),
    script:
        "../scripts/read_articles.py"


rule lexicon:
    input:
        entities=expand(rules.dump.output.entities, part=DUMP_PARTS),
        articles=rules.articles.output if settings.knowledge.wikipedia else [],
        name_lists=settings.knowledge.name_lists,
    output:
        lexicon="results/knowledge/lexicon.parquet",
        link_counts="results/knowledge/link_counts.parquet",
        named_items="results/knowledge/items.parquet",
        roots="results/knowledge/roots.parquet",
    log:
        "results/logs/knowledge/lexicon.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=memory(6000, per_input_mb=4),
        runtime=minutes(15, per_input_mb=0.03),
    params:
        stage=stage("lexicon"),
        types=settings.knowledge.types,
        exclude=settings.knowledge.exclude,
        encoding=settings.encoding,
    script:
        "../scripts/build_lexicon.py"
