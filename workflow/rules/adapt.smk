"""Fit the finished recogniser to a sample of the text that it will meet."""

if settings.adapt.paths():

    rule read_adaptation:
        input:
            **settings.adapt.paths(),
            training="results/recognition/labelled.parquet",
        output:
            **adaptation_texts(),
        log:
            "results/logs/recognition/read_adaptation.log",
        localrule: True
        priority: 10
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=memory(1000),
            runtime=minutes(10, per_input_mb=0.02),
        params:
            stage=stage("adapt"),
            labelled_types=settings.adapt.labelled_types,
            encoding=settings.encoding,
            seed=settings.seed,
        script:
            "../scripts/read_adaptation.py"

    rule adapt:
        input:
            **(stored_examples("recognition") | recogniser_parts("recognition", adapted=False)),
            **adaptation_texts(),
        output:
            taggers=[directory(path) for path in recogniser_parts("recognition")["taggers"]],
            memory=directory(recogniser_parts("recognition")["memory"]),
            templates=recogniser_parts("recognition")["templates"],
            ranker=directory(recogniser_parts("recognition")["ranker"]),
        log:
            "results/logs/recognition/adapt.log",
        conda:
            ENVIRONMENT
        threads: 4
        resources:
            **GPU,
            mem_mb=memory(6000),
            runtime=minutes(30, per_input_mb=0.01),
        params:
            stage=stage("adapt"),
            recipe=RECIPES["recognition"].model_dump(
                include={"taggers", "templates"}, exclude={"templates": {"from_predicted_text"}}
            ),
            labelled_types=settings.adapt.labelled_types,
            seed=settings.seed,
        script:
            "../scripts/adapt.py"
