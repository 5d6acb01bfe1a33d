"""Scores for each labelled file, and the pages of `snakemake --report`."""


def page(name, category, label, caption=None):
    return report(
        f"results/report/{name}.html",
        caption=f"../report/{caption or name}.rst",
        category=category,
        labels={"result": label},
    )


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

REPORT_TARGETS = ["results/report/templates.html"] if settings.data else []


rule score:
    input:
        gold=lambda wildcards: settings.data.sets[wildcards.name],
        entities="results/recognition/sets/{name}/entities.parquet",
        training="results/recognition/train/sentences.parquet",
        lexicon="results/knowledge/lexicon.parquet",
    output:
        scores="results/{name}_scores.json",
        ablation="results/{name}_ablation.tsv",
    log:
        "results/logs/score/{name}.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=memory(2000),
        runtime=minutes(20),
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
        gold=[settings.data.sets[name] for name in LABELLED],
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
        mem_mb=memory(2000),
        runtime=minutes(20),
    params:
        stage=stage("report"),
        names=list(LABELLED),
        encoding=settings.encoding,
    conda:
        ENVIRONMENT
    script:
        "../scripts/report_pages.py"
