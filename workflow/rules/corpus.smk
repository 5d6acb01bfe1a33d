"""Labelled files become folds of training examples. They are read first, so a bad row costs no training."""


rule read_training:
    input:
        unpack(reads("read_training")),
    output:
        labelled=RECOGNITION.labelled,
    log:
        layout.log("recognition/read_training"),
    localrule: True
    priority: 10
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scaled(1000, 100),
        runtime=scaled(10, 0.1),
    params:
        train=settings.data.train if settings.data else [],
    script:
        "../scripts/read_training.py"


rule read_texts:
    input:
        unpack(reads("read_texts")),
    output:
        texts=RECOGNITION.texts,
    log:
        layout.log("recognition/sets/{name}/read"),
    wildcard_constraints:
        name=one_of(plan.sets["recognition"]),
    localrule: True
    priority: 10
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scaled(1000, 20),
        runtime=scaled(10, 0.1),
    params:
        file=lambda wildcards: plan.sets["recognition"][wildcards.name],
    script:
        "../scripts/read_texts.py"


rule examples:
    input:
        unpack(
            reads(
                "examples",
                labelled=TASK.labelled,
                table=lambda wildcards: Task(wildcards.task).lexicon_table,
                lexicon=TASK.lexicon,
            )
        ),
    output:
        sentences=TASK.sentences,
        examples=TASK.examples,
        name_counts=directory(TASK.name_counts),
    log:
        layout.log("{task}/examples"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2000, labelled=4 * SENTENCES, table=30, lexicon=1),
        runtime=scaled(15, 0.05),
    params:
        folds=lambda wildcards: recipe(wildcards).taggers.folds,
        fragments=lambda wildcards: recipe(wildcards).fragments,
        type_map=lambda wildcards: plan.type_map(wildcards.task),
        seed=settings.seed,
    script:
        "../scripts/examples.py"


rule templates:
    input:
        unpack(reads("templates", sentences=TASK.sentences)),
    output:
        templates=TASK.templates,
    log:
        layout.log("{task}/templates"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scaled(1000, 100),
        runtime=scaled(10),
    params:
        templates=lambda wildcards: plan.templates(wildcards.task),
    script:
        "../scripts/templates.py"
