"""One encoder pass, a tagger for each fold and variant, and their cross-validated vote."""


rule encoder:
    # This is the download, and compute nodes often have no network.
    input:
        unpack(reads("encoder")),
    output:
        encoder=directory(layout.ENCODER),
    log:
        layout.log("encoders/{key}"),
    wildcard_constraints:
        key=one_of(plan.encoders),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4000, files=4),
        runtime=scaled(60),
    params:
        encoder=lambda wildcards: plan.encoders[wildcards.key],
        folder=lambda wildcards: plan.local_encoder(wildcards.key),
    script:
        "../scripts/encoder.py"


rule encode:
    input:
        unpack(reads("encode", examples=TASK.examples, encoder=layout.ENCODER)),
    output:
        states=TASK.states,
    log:
        layout.log("{task}/encode/{key}"),
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        gpu=gpu(lambda wildcards: not plan.encoders[wildcards.key].quantize),
        mem_mb=memory(2500, examples=SENTENCES, encoder=2),
        runtime=scaled(30, 0.2),
    script:
        "../scripts/encode.py"


rule tagger_inputs:
    input:
        unpack(
            reads(
                "tagger_inputs",
                examples=TASK.examples,
                lexicon=TASK.lexicon,
                vectors=variant_vectors,
            )
        ),
    output:
        inputs=TASK.inputs,
    log:
        layout.log("{task}/inputs/{variant}"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2000, lambda wildcards: vectors_mb(variant_vectors(wildcards)), examples=SENTENCES, lexicon=1),
        runtime=scaled(15, 0.02),
    params:
        inputs=lambda wildcards: variant(wildcards).inputs,
    script:
        "../scripts/tagger_inputs.py"


rule tagger:
    # A head trains best on one core, beside the other folds.
    input:
        unpack(
            reads(
                "tagger",
                examples=lambda wildcards: Task(wildcards.task).repaired if variant(wildcards).repaired else Task(wildcards.task).examples,
                states=lambda wildcards: list(plan.states(wildcards.task, [wildcards.variant]).values()),
                inputs=TASK.inputs,
                sentences=TASK.sentences,
            )
        ),
    output:
        tagger=directory(TASK.tagger),
    log:
        layout.log("{task}/taggers/{variant}/{fold}"),
    conda:
        ENVIRONMENT
    threads: lambda wildcards: 4 if is_fine_tuned(wildcards) else 1
    resources:
        gpu=gpu(always),
        mem_mb=by_training(
            memory(2000, examples=SENTENCES, states=1, inputs=1),
            # `parts` is the encoder, which is held with its gradients and the optimiser's state.
            memory(8000, examples=SENTENCES, parts=8, inputs=1),
        ),
        runtime=by_training(scaled(15, 0.02), scaled(120, 0.3)),
    params:
        variant=variant,
        encoder=lambda wildcards: plan.encoder(wildcards.task, wildcards.variant),
        training=lambda wildcards: recipe(wildcards).taggers.training,
        seed=settings.seed,
    script:
        "../scripts/tagger.py"


rule repair:
    input:
        unpack(reads("repair", examples=TASK.examples)),
    output:
        examples=TASK.repaired,
        changes=TASK.label_repairs,
    log:
        layout.log("{task}/repair"),
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        gpu=gpu(lambda wildcards: has_tuned_encoder(wildcards.task, plan.first_variant(wildcards.task))),
        mem_mb=memory(3000, lambda wildcards: held_out_mb(wildcards.task, plan.first_variant(wildcards.task)), examples=2 * SENTENCES),
        runtime=scaled(20, 0.01),
    params:
        parts=lambda wildcards: plan.voters(wildcards.task, plan.first_variant(wildcards.task)),
        states=lambda wildcards: plan.states(wildcards.task, plan.first_variant(wildcards.task)),
    script:
        "../scripts/repair.py"


rule vote_held_out:
    input:
        unpack(reads("vote_held_out", examples=TASK.examples)),
    output:
        votes=TASK.held_out_votes,
    log:
        layout.log("{task}/vote"),
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        gpu=gpu(lambda wildcards: has_tuned_encoder(wildcards.task)),
        mem_mb=memory(3000, lambda wildcards: held_out_mb(wildcards.task), examples=2 * SENTENCES),
        runtime=scaled(20, 0.005),
    params:
        parts=lambda wildcards: plan.voters(wildcards.task),
        states=lambda wildcards: plan.states(wildcards.task),
    script:
        "../scripts/vote_held_out.py"
