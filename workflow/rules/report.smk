"""Scores for each labelled file, and the pages of `snakemake --report`."""


include: "report_pages.smk"


REPORT_TARGETS = [
    *(["results/report/templates.html"] if settings.data else []),
    *(["results/report/linking.html"] if LINKING_LABELLED else []),
]


rule score:
    input:
        gold=lambda wildcards: SETS[wildcards.name],
        entities="results/recognition/sets/{name}/entities.parquet",
        training="results/recognition/train/sentences.parquet",
        lexicon="results/knowledge/lexicon.parquet",
    output:
        scores="results/{name}_scores.json",
        ablation="results/{name}_ablation.tsv",
    log:
        "results/logs/score/{name}.log",
    wildcard_constraints:
        name="|".join(LABELLED) or "(?!)",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(1500, per_input_mb=25),
        runtime=minutes(10, per_input_mb=0.05),
    params:
        stage=stage("score"),
        encoding=settings.encoding,
        type_map=settings.knowledge.type_map,
    conda:
        ENVIRONMENT
    script:
        "../scripts/score.py"


rule report_pages:
    input:
        scores=expand("results/{name}_scores.json", name=LABELLED),
        gold=[SETS[name] for name in LABELLED],
        entities=expand("results/recognition/sets/{name}/entities.parquet", name=LABELLED),
        importance="results/recognition/ranker/importance.tsv",
        templates="results/recognition/templates.parquet",
    output:
        **PAGES,
    log:
        "results/logs/report_pages.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(1500, per_input_mb=25),
        runtime=minutes(10, per_input_mb=0.05),
    params:
        stage=stage("report"),
        names=list(LABELLED),
        encoding=settings.encoding,
    conda:
        ENVIRONMENT
    script:
        "../scripts/report_pages.py"


rule report_linking:
    input:
        scores=expand("results/{name}_link_scores.json", name=LINKING_LABELLED),
    output:
        page=page("linking", "Scores", "Linking"),
    log:
        "results/logs/report_linking.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        stage=stage("report"),
        names=LINKING_LABELLED,
    conda:
        ENVIRONMENT
    script:
        "../scripts/report_linking.py"
