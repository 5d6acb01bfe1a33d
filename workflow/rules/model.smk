"""The model folders: the whole system, and a student that it teaches.

Snakemake deletes a rule's outputs before it runs the rule, and the earlier model must outlive any failure. So
the output is a receipt. A folder can be asked for as the log of a rule that has nothing to run.
"""


from duanwen import __version__


rule model:
    input:
        unpack(reads("model")),
    output:
        receipt=layout.receipt(layout.MODEL),
    log:
        layout.log("model"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scaled(1000),
        runtime=scaled(10, 0.002),
    params:
        folder=str(layout.MODEL),
        contents=plan.model(fast=False),
        version=__version__,
    script:
        "../scripts/model.py"


rule model_folder:
    input:
        layout.receipt(layout.MODEL),
    log:
        layout.MODEL,
    localrule: True


if settings.data:

    rule fast_model_folder:
        input:
            layout.receipt(layout.FAST_MODEL),
        log:
            layout.FAST_MODEL,
        localrule: True

    rule distil:
        input:
            unpack(reads("distil", examples=RECOGNITION.examples, table=RECOGNITION.lexicon_table)),
        output:
            **trained(plan.student()),
        log:
            layout.log("recognition/distil"),
        conda:
            ENVIRONMENT
        threads: 4
        resources:
            gpu=gpu(always),
            mem_mb=memory(
                3000,
                lambda wildcards: recogniser_mb(plan.parts("recognition")),
                examples=(2 + settings.distil.ratio) * SENTENCES,
                table=20,
            ),
            runtime=scaled(60, 0.1),
        params:
            teacher=plan.parts("recognition"),
            samples=plan.samples,
            distil=settings.distil,
            seed=settings.seed,
        script:
            "../scripts/distil.py"

    rule fast_model:
        input:
            unpack(reads("fast_model")),
        output:
            receipt=layout.receipt(layout.FAST_MODEL),
        log:
            layout.log("model-fast"),
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=scaled(2000, 10),
            runtime=scaled(10, 0.05),
        params:
            folder=str(layout.FAST_MODEL),
            contents=plan.model(fast=True),
            version=__version__,
        script:
            "../scripts/fast_model.py"
