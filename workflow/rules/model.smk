"""The model folders: the whole system, and a student that it teaches.

Snakemake deletes an output before it makes it again, and never a log folder that has files in it. So each
folder is named as a log, which can be asked for all the same, and the earlier model outlives any failure.
"""


from duanwen import __version__


rule model:
    input:
        unpack(reads("model")),
    output:
        receipt=layout.receipt("model"),
    log:
        layout.log("model"),
        folder=layout.MODEL,
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scaled(1000),
        runtime=scaled(10, 0.002),
    params:
        contents=plan.model(fast=False),
        version=__version__,
    script:
        "../scripts/model.py"


if settings.data:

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
            receipt=layout.receipt("model-fast"),
        log:
            layout.log("model-fast"),
            folder=layout.FAST_MODEL,
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=scaled(2000, 10),
            runtime=scaled(10, 0.05),
        params:
            contents=plan.model(fast=True),
            version=__version__,
        script:
            "../scripts/fast_model.py"
