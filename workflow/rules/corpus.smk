"""Labelled files become folds of training examples, and the lexicon becomes ready to match."""


rule read_training:
    input:
        files=settings.data.train if settings.data else [],
    output:
        labelled="results/recognition/labelled.parquet",
    log:
        "results/logs/recognition/read_training.log",
    localrule: True
    # Files are read first, so that a bad row is refused before any training.
    priority: 10
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, per_input_mb=100),
        runtime=minutes(10, per_input_mb=0.1),
    params:
        stage=stage("corpus"),
        encoding=settings.encoding,
    script:
        "../scripts/read_training.py"


rule read_texts:
    input:
        file=lambda wildcards: SETS.get(wildcards.name, f"data.{wildcards.name} in the config"),
    output:
        texts="results/recognition/sets/{name}/texts.parquet",
    log:
        "results/logs/recognition/sets/{name}/read.log",
    localrule: True
    priority: 10
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, per_input_mb=20),
        runtime=minutes(10, per_input_mb=0.1),
    params:
        stage=stage("corpus"),
        encoding=settings.encoding,
    script:
        "../scripts/read_texts.py"


rule index_lexicon:
    input:
        lexicon=lambda wildcards: knowledge_of(wildcards.task, "lexicon"),
        link_counts=lambda wildcards: knowledge_of(wildcards.task, "link_counts"),
    output:
        matcher=directory("results/{task}/index"),
    log:
        "results/logs/{task}/index.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1500, per_input_mb=40),
        runtime=minutes(10, per_input_mb=0.02),
    params:
        stage=stage("lexicon"),
    script:
        "../scripts/index_lexicon.py"


rule examples:
    input:
        labelled="results/{task}/labelled.parquet",
        lexicon=lambda wildcards: knowledge_of(wildcards.task, "lexicon"),
        matcher="results/{task}/index",
    output:
        sentences="results/{task}/train/sentences.parquet",
        examples="results/{task}/train/examples.parquet",
        memory=directory("results/{task}/memory"),
    log:
        "results/logs/{task}/examples.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2000, per_input_mb=30),
        runtime=minutes(15, per_input_mb=0.05),
    params:
        stage=stage("examples"),
        folds=lambda wildcards: recipe_of(wildcards).taggers.folds,
        fragments=lambda wildcards: recipe_of(wildcards).fragments.model_dump(),
        type_map=lambda wildcards: type_map_of(wildcards.task),
        seed=settings.seed,
    script:
        "../scripts/make_examples.py"


rule vectors:
    input:
        vectors=settings.knowledge.word_vectors or [],
        lexicon=lambda wildcards: knowledge_of(wildcards.task, "lexicon"),
        labelled="results/{task}/labelled.parquet",
    output:
        vectors="results/{task}/vectors.parquet",
    log:
        "results/logs/{task}/vectors.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4000),
        runtime=minutes(10, per_input_mb=0.002),
    params:
        stage=stage("lexicon"),
        encoding=settings.encoding,
    script:
        "../scripts/filter_vectors.py"
