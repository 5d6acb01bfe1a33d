"""Linking. Mentions are found by the recogniser's rules, as the task `mentions`, and disambiguated here."""

# A mention is about 100 bytes in a file, and 3 kB in each copy of its vectors.
PER_LINKS_MB = 100


rule wikidata_linker:
    input:
        unpack(reads("wikidata_linker", table=layout.ITEMS)),
    output:
        linker=directory(layout.WIKIDATA_LINKER),
    log:
        layout.log("linking/wikidata"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scaled(1000, 6),
        runtime=scaled(10, 0.02),
    params:
        type_map=settings.knowledge.type_map,
    script:
        "../scripts/wikidata_linker.py"


if linking := settings.linking:

    rule read_links:
        input:
            unpack(reads("read_links")),
        output:
            labelled=MENTIONS.labelled,
        log:
            layout.log("mentions/read_training"),
        localrule: True
        priority: 10
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=scaled(1000, 20),
            runtime=scaled(10, 0.1),
        params:
            train=linking.train,
        script:
            "../scripts/read_links.py"

    rule read_link_texts:
        input:
            unpack(reads("read_link_texts")),
        output:
            texts=MENTIONS.texts,
        log:
            layout.log("mentions/sets/{name}/read"),
        wildcard_constraints:
            name=one_of(plan.sets["mentions"]),
        localrule: True
        priority: 10
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=scaled(1000, 20),
            runtime=scaled(10, 0.1),
        params:
            file=lambda wildcards: plan.sets["mentions"][wildcards.name],
        script:
            "../scripts/read_link_texts.py"

    rule base_names:
        input:
            unpack(reads("base_names")),
        output:
            lexicon=MENTIONS.lexicon_table,
            link_counts=MENTIONS.link_counts,
        log:
            layout.log("mentions/lexicon"),
        priority: 10
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=scaled(1500, 2),
            runtime=scaled(10, 0.01),
        params:
            kb=linking.kb if linking.kb_in_detection else None,
        script:
            "../scripts/base_names.py"

    rule index_base:
        input:
            unpack(reads("index_base")),
        output:
            base=directory(layout.KNOWLEDGE_BASE),
        log:
            layout.log("linking/base"),
        priority: 10
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=scaled(1500, 1),
            runtime=scaled(10, 0.01),
        params:
            kb=linking.kb,
            popularity=linking.disambiguation.popularity,
        script:
            "../scripts/index_base.py"

    rule entity_vectors:
        input:
            unpack(reads("entity_vectors", base=layout.KNOWLEDGE_BASE, encoder=linker_encoder)),
        output:
            vectors=layout.ENTITY_VECTORS,
        log:
            layout.log("linking/vectors"),
        conda:
            ENVIRONMENT
        threads: 8
        resources:
            gpu=gpu(has_float_linker),
            mem_mb=memory(2500, base=1, encoder=2),
            runtime=scaled(30, 0.5),
        params:
            length=linking.disambiguation.description_length,
        script:
            "../scripts/entity_vectors.py"

    rule linker:
        input:
            unpack(
                reads(
                    "linker",
                    base=layout.KNOWLEDGE_BASE,
                    encoder=linker_encoder,
                    vectors=lambda wildcards: plan.linking_encoder and layout.ENTITY_VECTORS,
                )
            ),
        output:
            linker=directory(layout.LINKER),
        log:
            layout.log("linking/linker"),
        conda:
            ENVIRONMENT
        threads: 8
        resources:
            gpu=gpu(lambda wildcards: not plan.linking_encoder or has_float_linker(wildcards)),
            mem_mb=memory(3000, base=6, vectors=6, encoder=2, files=PER_LINKS_MB),
            runtime=scaled(30, 0.1),
        params:
            train=linking.train,
            settings=linking.disambiguation,
            seed=settings.seed,
        script:
            "../scripts/linker.py"

    rule links:
        input:
            unpack(reads("links", entities=MENTIONS.entities, linker=layout.LINKER)),
        output:
            links=layout.LINKS,
        log:
            layout.log("linking/sets/{name}/links"),
        wildcard_constraints:
            name=one_of(plan.sets["mentions"]),
        conda:
            ENVIRONMENT
        threads: 4
        resources:
            gpu=gpu(has_float_linker),
            mem_mb=memory(3000, linker=1, parts=2, files=PER_LINKS_MB),
            runtime=scaled(30, 0.05),
        params:
            file=lambda wildcards: plan.sets["mentions"][wildcards.name],
            encoders=plan.linker_encoders(),
        script:
            "../scripts/links.py"

    rule link_scores:
        input:
            unpack(reads("link_scores", links=layout.LINKS, entities=MENTIONS.entities, linker=layout.LINKER)),
        output:
            scores=layout.LINK_SCORES,
        log:
            layout.log("linking/sets/{name}/scores"),
        wildcard_constraints:
            name=one_of(plan.link_scores),
        conda:
            ENVIRONMENT
        threads: 4
        resources:
            gpu=gpu(has_float_linker),
            mem_mb=memory(3000, linker=1, parts=2, files=PER_LINKS_MB),
            runtime=scaled(30, 0.05),
        params:
            file=lambda wildcards: plan.sets["mentions"][wildcards.name],
            encoders=plan.linker_encoders(),
        script:
            "../scripts/link_scores.py"
