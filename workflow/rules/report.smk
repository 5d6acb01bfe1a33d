"""Scores for each labelled file, and the pages of `snakemake --report`."""


def page(name, category, label, caption=None):
    path = f"results/report/{name}.html"
    # Snakemake writes no report if a marked file is missing, as after a run that asked for one target.
    if not os.path.exists(path) and "--report-after-run" not in sys.argv:
        return path
    return report(path, caption=f"../report/{caption or name}.rst", category=category, labels={"result": label})


PAGES = {
    "importance": page("importance", "Model", "Feature importance"),
    "templates": page("templates", "Model", "Top templates"),
}
if LABELLED:
    PAGES |= {
        "ablation": page("ablation", "Scores", "Ablation"),
        "types": page("types", "Scores", "By type and domain"),
        "unseen": page("unseen", "Scores", "Seen and unseen entities"),
        "precision_recall": page("precision_recall", "Scores", "Precision and recall"),
        "calibration": page("calibration", "Scores", "Calibration"),
        "coverage": page("coverage", "Model", "Lexicon coverage"),
        "errors": [page(f"errors/{name}", "Errors", name, "errors") for name in LABELLED],
    }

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
