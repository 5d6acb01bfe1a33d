"""Out-of-fold candidates with their features, and the rankers that are fitted on them."""


rule candidates:
    input:
        unpack(
            reads(
                "candidates",
                examples=TASK.examples,
                votes=TASK.held_out_votes,
                lexicon=TASK.lexicon,
            )
        ),
    output:
        candidates=TASK.candidates,
    log:
        layout.log("{task}/candidates"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3000, examples=4 * SENTENCES, votes=20, lexicon=1),
        runtime=scaled(15, 0.05),
    params:
        templates=lambda wildcards: plan.templates(wildcards.task),
        type_map=lambda wildcards: plan.type_map(wildcards.task),
    script:
        "../scripts/candidates.py"


rule ranker:
    input:
        unpack(reads("ranker", candidates=TASK.candidates)),
    output:
        ranker=directory(TASK.ranker),
        importance=TASK.importance,
    log:
        layout.log("{task}/ranker"),
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=scaled(2000, 60),
        runtime=scaled(15, 0.5),
    params:
        # The threshold is applied afterwards, so a new one trains nothing.
        settings=lambda wildcards: recipe(wildcards).ranker.model_copy(update={"threshold": None}),
        type_map=lambda wildcards: plan.type_map(wildcards.task),
        seed=settings.seed,
    script:
        "../scripts/ranker.py"
