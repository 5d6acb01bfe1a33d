"""Fit the finished recogniser to a sample of the text that it will meet."""


if plan.samples:

    rule read_adaptation:
        input:
            unpack(reads("read_adaptation", training=RECOGNITION.labelled)),
        output:
            sample=RECOGNITION.sample,
        log:
            layout.log("recognition/read_{sample}"),
        wildcard_constraints:
            sample=one_of(plan.samples),
        localrule: True
        priority: 10
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=scaled(1000),
            runtime=scaled(10, 0.02),
        params:
            adapt=settings.adapt,
            seed=settings.seed,
        script:
            "../scripts/read_adaptation.py"

    rule adapt:
        input:
            unpack(reads("adapt", examples=RECOGNITION.examples)),
        output:
            **trained(plan.parts("recognition")),
        log:
            layout.log("recognition/adapt"),
        conda:
            ENVIRONMENT
        threads: 4
        resources:
            gpu=gpu(always),
            mem_mb=memory(3000, adaptation_mb, examples=2 * SENTENCES),
            runtime=scaled(30, 0.01),
        params:
            first=plan.parts("recognition", adapted=False),
            states=plan.states("recognition"),
            samples=plan.samples,
            labelled_types=settings.adapt.labelled_types,
            taggers=plan.recipes["recognition"].taggers,
            templates=plan.templates("recognition"),
            seed=settings.seed,
        script:
            "../scripts/adapt.py"
