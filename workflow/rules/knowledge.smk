"""Dumps and name lists become the lexicon. A dump is read once, whatever is later made of it."""

# Decompressing bzip2 takes far longer than parsing what comes out.
DUMP_MINUTES_PER_MB = 0.02 if any(part.path.endswith(".bz2") for part in plan.dump_parts.values()) else 0.002


rule dump:
    # One core decompresses, and keeps about three others busy.
    input:
        unpack(reads("dump")),
    output:
        entities=layout.DUMP_PART,
    log:
        layout.log("knowledge/wikidata/{part}"),
    wildcard_constraints:
        part=one_of(plan.dump_parts),
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=scaled(2000),
        runtime=scaled(10, DUMP_MINUTES_PER_MB),
    params:
        dump=lambda wildcards: plan.dump_parts[wildcards.part],
        languages=settings.knowledge.languages,
    script:
        "../scripts/dump.py"


rule articles:
    input:
        unpack(reads("articles")),
    output:
        articles=layout.ARTICLES,
    log:
        layout.log("knowledge/articles"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scaled(2000),
        runtime=scaled(10, 0.03),
    params:
        dump=settings.knowledge.wikipedia,
    script:
        "../scripts/articles.py"


rule lexicon:
    input:
        unpack(
            reads(
                "lexicon",
                entities=lambda wildcards: [filled(layout.DUMP_PART, part=part) for part in plan.dump_parts],
                articles=lambda wildcards: [layout.ARTICLES] if settings.knowledge.wikipedia else [],
            )
        ),
    output:
        lexicon=RECOGNITION.lexicon_table,
        link_counts=RECOGNITION.link_counts,
        named_items=layout.ITEMS,
        roots=layout.ROOTS,
    log:
        layout.log("knowledge/lexicon"),
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=scaled(6000, 4),
        runtime=scaled(15, 0.03),
    params:
        name_lists=settings.knowledge.name_lists,
        types=settings.knowledge.types,
        exclude=settings.knowledge.exclude,
    script:
        "../scripts/lexicon.py"


rule index_lexicon:
    input:
        unpack(
            reads(
                "index_lexicon",
                table=lambda wildcards: Task(wildcards.task).lexicon_table,
                link_counts=lambda wildcards: Task(wildcards.task).link_counts,
            )
        ),
    output:
        lexicon=directory(TASK.lexicon),
    log:
        layout.log("{task}/index"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scaled(1500, 40),
        runtime=scaled(10, 0.02),
    script:
        "../scripts/index_lexicon.py"


rule vectors:
    input:
        unpack(
            reads(
                "vectors",
                table=lambda wildcards: Task(wildcards.task).lexicon_table,
                labelled=TASK.labelled,
            )
        ),
    output:
        vectors=TASK.vectors,
    log:
        layout.log("{task}/vectors"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1500, table=20, labelled=2 * SENTENCES),
        runtime=scaled(10, 0.002),
    params:
        vectors=settings.knowledge.word_vectors,
    script:
        "../scripts/vectors.py"
