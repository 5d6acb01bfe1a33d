"""Out-of-fold candidates with their features, and the rankers that are fitted on them."""


rule candidates:
    input:
        examples="results/{task}/train/examples.parquet",
        votes="results/{task}/train/votes.parquet",
        matcher="results/{task}/index",
    output:
        candidates="results/{task}/train/candidates.parquet",
    log:
        "results/logs/{task}/candidates.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3000, per_input_mb=20),
        runtime=minutes(15, per_input_mb=0.05),
    params:
        stage=stage("candidates"),
        templates=lambda wildcards: recipe_of(wildcards).templates.model_dump(exclude={"from_predicted_text"}),
        type_map=lambda wildcards: type_map_of(wildcards.task),
    script:
        "../scripts/candidates.py"


rule ranker:
    input:
        candidates="results/{task}/train/candidates.parquet",
    output:
        ranker=directory("results/{task}/ranker/model"),
        importance="results/{task}/ranker/importance.tsv",
    log:
        "results/logs/{task}/ranker.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=memory(2000, per_input_mb=60),
        runtime=minutes(15, per_input_mb=0.5),
    params:
        stage=stage("ranker"),
        ranker=lambda wildcards: recipe_of(wildcards).ranker.model_dump(exclude={"threshold"}),
        type_map=lambda wildcards: type_map_of(wildcards.task),
        seed=settings.seed,
    script:
        "../scripts/train_ranker.py"
