"""The model folders: the whole system, and a student that it teaches."""

MODEL_TARGETS = ["results/model", *(["results/model-fast"] if settings.data else [])]
CARD_SETTINGS = settings.model_dump(mode="json", exclude={"cluster", "downloads"})
THRESHOLDS = {task: recipe.ranker.threshold for task, recipe in RECIPES.items()}
STUDENT = {
    "taggers": ["results/recognition/student/tagger"],
    "memory": "results/recognition/student/memory",
    "ranker": "results/recognition/student/ranker",
}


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
        settings=CARD_SETTINGS,
        names=LABELLED,
        thresholds=THRESHOLDS,
    script:
        "../scripts/write_model.py"


if settings.data:

    rule distil:
        input:
            **recogniser_parts("recognition"),
            examples="results/recognition/train/examples.parquet",
            lexicon="results/knowledge/lexicon.parquet",
            domain=list(adaptation_texts().values()),
        output:
            taggers=[directory(path) for path in STUDENT["taggers"]],
            memory=directory(STUDENT["memory"]),
            ranker=directory(STUDENT["ranker"]),
        log:
            "results/logs/recognition/distil.log",
        conda:
            ENVIRONMENT
        threads: 4
        resources:
            **GPU,
            mem_mb=memory(6000, per_input_mb=2),
            runtime=minutes(60, per_input_mb=0.1),
        params:
            stage=stage("distil"),
            distil=settings.distil.model_dump(),
            seed=settings.seed,
        script:
            "../scripts/distil.py"

    rule fast_model:
        input:
            **{f"recognition_{part}": paths for part, paths in STUDENT.items()},
            **({"wikidata": "results/linking/wikidata"} if settings.knowledge.wikidata and not settings.linking else {}),
            recognition_matcher="results/recognition/index",
            sentences=["results/recognition/train/sentences.parquet"],
            scores=expand("results/{name}_scores.json", name=LABELLED),
            gold=[SETS[name] for name in LABELLED],
        output:
            model=directory("results/model-fast"),
        log:
            "results/logs/model-fast.log",
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=memory(2000, per_input_mb=10),
            runtime=minutes(10, per_input_mb=0.05),
        params:
            stage=stage("model"),
            settings=CARD_SETTINGS,
            names=LABELLED,
            thresholds=THRESHOLDS,
        script:
            "../scripts/write_fast_model.py"
