"""Templates from the training labels. Those from a file's own text are mined when it is predicted."""


rule templates:
    input:
        sentences="results/{task}/train/sentences.parquet",
    output:
        templates="results/{task}/templates.parquet",
    log:
        "results/logs/{task}/templates.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, per_input_mb=100),
        runtime=minutes(10),
    params:
        stage=stage("templates"),
        templates=lambda wildcards: recipe_of(wildcards).templates.model_dump(exclude={"from_predicted_text"}),
    script:
        "../scripts/mine_templates.py"
