"""Scores for each labelled file, and the pages of `snakemake --report`."""


include: "report_pages.smk"


rule score:
    input:
        unpack(
            reads(
                "score",
                entities=RECOGNITION.entities,
                table=RECOGNITION.lexicon_table,
                training=lambda wildcards: list(plan.learned_from("recognition").values()),
            )
        ),
    output:
        scores=layout.SCORES,
        ablation=layout.ABLATION,
    log:
        layout.log("score/{name}"),
    wildcard_constraints:
        name=one_of(plan.scored),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scaled(1500, 25),
        runtime=scaled(10, 0.05),
    params:
        gold=lambda wildcards: plan.scored[wildcards.name].gold,
        type_map=settings.knowledge.type_map,
    script:
        "../scripts/score.py"


rule report_pages:
    input:
        unpack(reads("report_pages", importance=RECOGNITION.importance, templates=RECOGNITION.templates)),
    output:
        **PAGES,
    log:
        layout.log("report_pages"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scaled(1500, 25),
        runtime=scaled(10, 0.05),
    params:
        sets=plan.scored,
    script:
        "../scripts/report_pages.py"


rule report_linking:
    input:
        unpack(reads("report_linking")),
    output:
        page=page("linking", "Scores", "Linking"),
    log:
        layout.log("report_linking"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scaled(1000),
        runtime=scaled(10),
    params:
        scores=plan.link_scores,
    script:
        "../scripts/report_linking.py"
