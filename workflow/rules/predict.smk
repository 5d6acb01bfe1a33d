"""A file is voted on in shards, then ranked whole, with templates from all of it."""

RECOGNITION_TARGETS = [
    *expand("results/{name}_preds.conll", name=SETS),
    *expand("results/{name}_scores.json", name=LABELLED),
    *(["results/recognition/label_repairs.tsv"] if settings.data else []),
]


rule vote:
    input:
        unpack(lambda wildcards: voter_parts(wildcards.task)),
        texts="results/{task}/sets/{name}/texts.parquet",
    output:
        votes="results/{task}/sets/{name}/votes/{shard}-of-{shards}.parquet",
    log:
        "results/logs/{task}/sets/{name}/vote/{shard}-of-{shards}.log",
    wildcard_constraints:
        shards=r"\d+",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        **GPU,
        mem_mb=memory(4000),
        runtime=minutes(30 * settings.cluster.shard_megabytes, per_input_mb=0.005),
    params:
        stage=stage("vote"),
        variants=lambda wildcards: list(recipe_of(wildcards).taggers.variants),
    script:
        "../scripts/vote.py"


rule entities:
    input:
        unpack(lambda wildcards: recogniser_parts(wildcards.task)),
        texts="results/{task}/sets/{name}/texts.parquet",
        votes=shard_votes,
        seen=seen_texts,
    output:
        entities="results/{task}/sets/{name}/entities.parquet",
    log:
        "results/logs/{task}/sets/{name}/entities.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=memory(3000, per_input_mb=2),
        runtime=minutes(20, per_input_mb=0.1),
    params:
        stage=stage("predict"),
        templates=lambda wildcards: recipe_of(wildcards).templates.model_dump(),
        variants=lambda wildcards: list(recipe_of(wildcards).taggers.variants),
        threshold=lambda wildcards: recipe_of(wildcards).ranker.threshold,
    script:
        "../scripts/entities.py"


rule predictions:
    input:
        file=lambda wildcards: SETS.get(wildcards.name, []),
        entities="results/recognition/sets/{name}/entities.parquet",
    output:
        predictions="results/{name}_preds.conll",
    log:
        "results/logs/recognition/sets/{name}/write.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, per_input_mb=5),
        runtime=minutes(10, per_input_mb=0.05),
    params:
        stage=stage("predict"),
        encoding=settings.encoding,
    script:
        "../scripts/write_predictions.py"
