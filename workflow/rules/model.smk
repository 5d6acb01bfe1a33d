"""The model folders: the whole system, and a student that it teaches."""

MODEL_TARGETS = ["results/model"]


rule model:
    input:
        unpack(model_parts),
        scores=expand("results/{name}_scores.json", name=LABELLED),
        sentences=expand("results/{task}/train/sentences.parquet", task=RECIPES),
    output:
        model=directory("results/model"),
    log:
        "results/logs/model.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10, per_input_mb=0.002),
    params:
        stage=stage("model"),
        settings=settings.model_dump(mode="json", exclude={"cluster", "downloads"}),
    script:
        "../scripts/write_model.py"
