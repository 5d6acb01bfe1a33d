"""One encoder pass, a tagger for each fold and variant, and their cross-validated vote."""


rule encoder:
    output:
        encoder=directory("results/encoders/{key}"),
    log:
        "results/logs/encoders/{key}.log",
    # This is the download, and compute nodes often have no network.
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4000),
        runtime=minutes(60),
    params:
        stage=stage("encoder"),
        encoder=lambda wildcards: ENCODERS[wildcards.key].model_dump(),
    script:
        "../scripts/prepare_encoder.py"


rule encode:
    input:
        examples="results/{task}/train/examples.parquet",
        encoder="results/encoders/{key}",
    output:
        states="results/{task}/train/states/{key}.npy",
    log:
        "results/logs/{task}/encode/{key}.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **GPU,
        mem_mb=memory(3000, per_input_mb=2),
        runtime=minutes(30, per_input_mb=0.2),
    params:
        stage=stage("encoder"),
    script:
        "../scripts/encode.py"


rule tagger_inputs:
    input:
        examples="results/{task}/train/examples.parquet",
        matcher="results/{task}/index",
        vectors=variant_vectors,
    output:
        inputs="results/{task}/train/inputs/{variant}.npy",
    log:
        "results/logs/{task}/inputs/{variant}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2000, per_input_mb=4),
        runtime=minutes(15, per_input_mb=0.02),
    params:
        stage=stage("inputs"),
        inputs=lambda wildcards: variant_of(wildcards).inputs,
    script:
        "../scripts/tagger_inputs.py"


rule tagger:
    input:
        unpack(tagger_sources),
        inputs="results/{task}/train/inputs/{variant}.npy",
        sentences="results/{task}/train/sentences.parquet",
    output:
        tagger=directory("results/{task}/taggers/{variant}/{fold}"),
    log:
        "results/logs/{task}/taggers/{variant}/{fold}.log",
    conda:
        ENVIRONMENT
    # A head trains best on one core, beside the other folds.
    threads: lambda wildcards: 4 if recipe_of(wildcards).taggers.training.fine_tune else 1
    resources:
        **GPU,
        mem_mb=by_training(memory(2000, 1), memory(8000, 8)),
        runtime=by_training(minutes(15, 0.02), minutes(120, 0.3)),
    params:
        stage=stage("tagger"),
        variant=lambda wildcards: variant_of(wildcards).model_dump(),
        training=lambda wildcards: recipe_of(wildcards).taggers.training.model_dump(),
        seed=settings.seed,
    script:
        "../scripts/train_tagger.py"


rule repair:
    input:
        unpack(lambda wildcards: stored_examples(wildcards.task, list(recipe_of(wildcards).taggers.variants)[:1])),
        memory="results/{task}/memory",
    output:
        examples="results/{task}/train/repaired.parquet",
        changes="results/{task}/label_repairs.tsv",
    log:
        "results/logs/{task}/repair.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        **GPU,
        mem_mb=memory(4000),
        runtime=minutes(20, per_input_mb=0.01),
    params:
        stage=stage("vote"),
    script:
        "../scripts/repair.py"


rule vote_held_out:
    input:
        unpack(lambda wildcards: stored_examples(wildcards.task)),
    output:
        votes="results/{task}/train/votes.parquet",
    log:
        "results/logs/{task}/vote.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        **GPU,
        mem_mb=memory(4000),
        runtime=minutes(20, per_input_mb=0.005),
    params:
        stage=stage("vote"),
        variants=lambda wildcards: list(recipe_of(wildcards).taggers.variants),
    script:
        "../scripts/vote_held_out.py"
