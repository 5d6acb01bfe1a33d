"""A file is voted on in shards, then ranked whole."""


rule vote:
    input:
        unpack(reads("vote", texts=TASK.texts)),
    output:
        votes=TASK.votes,
    log:
        layout.log("{task}/sets/{name}/vote/{shard}-of-{shards}"),
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        gpu=gpu(has_float_encoder),
        mem_mb=memory(3000, lambda wildcards: recogniser_mb(plan.voters(wildcards.task, adapted=True)), texts=SENTENCES),
        runtime=scaled(30 * settings.cluster.shard_megabytes, 0.005),
    params:
        parts=lambda wildcards: plan.voters(wildcards.task, adapted=True),
    script:
        "../scripts/vote.py"


rule entities:
    input:
        unpack(
            reads(
                "entities",
                texts=TASK.texts,
                votes=lambda wildcards: plan.shards(wildcards.task, wildcards.name),
            )
        ),
    output:
        entities=TASK.entities,
    log:
        layout.log("{task}/sets/{name}/entities"),
    wildcard_constraints:
        name=one_of(name for sets in plan.sets.values() for name in sets),
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=memory(3000, lambda wildcards: megabytes([Task(wildcards.task).lexicon]), texts=SENTENCES, votes=20),
        runtime=scaled(20, 0.1),
    params:
        parts=lambda wildcards: plan.parts(wildcards.task),
        templates=lambda wildcards: recipe(wildcards).templates,
        threshold=lambda wildcards: recipe(wildcards).ranker.threshold,
        learned_from=lambda wildcards: plan.learned_from(wildcards.task),
    script:
        "../scripts/entities.py"


rule predictions:
    input:
        unpack(reads("predictions", texts=RECOGNITION.texts, entities=RECOGNITION.entities)),
    output:
        conll=layout.PREDICTIONS,
        jsonl=layout.TAGGED,
    log:
        layout.log("recognition/sets/{name}/write"),
    wildcard_constraints:
        name=one_of(plan.sets["recognition"]),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scaled(1000, 5),
        runtime=scaled(10, 0.05),
    params:
        file=lambda wildcards: plan.sets["recognition"][wildcards.name],
    script:
        "../scripts/predictions.py"
