"""Linking. Mentions are found by the recogniser's rules, as the task `mentions`, and disambiguated here."""

from duanwen.linking.ccks import has_links
from duanwen.linking.settings import LinkingSettings

# Without `linking` no rule here but `wikidata_linker` is asked for, and the others only need to parse.
LINKING = settings.linking or LinkingSettings(kb="linking.kb in the config", train="linking.train in the config")
LINKING_ENCODER = f"results/encoders/{LINKING.encoder.key}" if LINKING.encoder else []

try:
    LINKING_LABELLED = [
        name
        for name, path in LINKING.sets.items()
        if os.path.exists(path) and has_links(path, settings.encoding) and not settings.is_trained_on(path)
    ]
except DuanwenError as error:
    sys.exit(f"Error: {error}")

LINKING_TARGETS = [
    *expand("results/{name}_links.jsonl", name=LINKING.sets),
    *expand("results/{name}_link_scores.json", name=LINKING_LABELLED),
]


rule read_links:
    input:
        train=LINKING.train,
    output:
        labelled="results/mentions/labelled.parquet",
    log:
        "results/logs/mentions/read_training.log",
    localrule: True
    priority: 10
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, per_input_mb=20),
        runtime=minutes(10, per_input_mb=0.1),
    params:
        stage=stage("linking"),
        encoding=settings.encoding,
    script:
        "../scripts/read_links.py"


rule read_link_texts:
    input:
        file=lambda wildcards: LINKING.sets.get(wildcards.name, f"linking.{wildcards.name} in the config"),
    output:
        texts="results/mentions/sets/{name}/texts.parquet",
    log:
        "results/logs/mentions/sets/{name}/read.log",
    localrule: True
    priority: 10
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, per_input_mb=20),
        runtime=minutes(10, per_input_mb=0.1),
    params:
        stage=stage("linking"),
        encoding=settings.encoding,
    script:
        "../scripts/read_link_texts.py"


rule base_names:
    input:
        kb=LINKING.kb if LINKING.kb_in_detection else [],
    output:
        lexicon="results/mentions/lexicon.parquet",
        link_counts="results/mentions/link_counts.parquet",
    log:
        "results/logs/mentions/lexicon.log",
    priority: 10
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1500, per_input_mb=2),
        runtime=minutes(10, per_input_mb=0.01),
    params:
        stage=stage("linking"),
        encoding=settings.encoding,
    script:
        "../scripts/base_names.py"


rule index_base:
    input:
        kb=LINKING.kb,
        popularity=LINKING.disambiguation.popularity or [],
    output:
        base=directory("results/linking/base"),
    log:
        "results/logs/linking/base.log",
    priority: 10
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1500, per_input_mb=1),
        runtime=minutes(10, per_input_mb=0.01),
    params:
        stage=stage("linking"),
        encoding=settings.encoding,
    script:
        "../scripts/index_base.py"


rule entity_vectors:
    input:
        base="results/linking/base",
        encoder=LINKING_ENCODER,
    output:
        vectors="results/linking/vectors.npy",
    log:
        "results/logs/linking/vectors.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **GPU,
        mem_mb=memory(3000),
        runtime=minutes(30, per_input_mb=0.5),
    params:
        stage=stage("linking"),
        length=LINKING.disambiguation.description_length,
    script:
        "../scripts/entity_vectors.py"


rule linker:
    input:
        train=LINKING.train,
        base="results/linking/base",
        encoder=LINKING_ENCODER,
        vectors="results/linking/vectors.npy" if LINKING.encoder else [],
    output:
        linker=directory("results/linking/linker"),
    log:
        "results/logs/linking/linker.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **GPU,
        mem_mb=memory(3000, per_input_mb=6),
        runtime=minutes(30, per_input_mb=0.1),
    params:
        stage=stage("linking"),
        disambiguation=LINKING.disambiguation.model_dump(),
        encoding=settings.encoding,
        seed=settings.seed,
    script:
        "../scripts/train_linker.py"


rule links:
    input:
        file=lambda wildcards: LINKING.sets.get(wildcards.name, []),
        entities="results/mentions/sets/{name}/entities.parquet",
        linker="results/linking/linker",
        encoder=LINKING_ENCODER,
    output:
        links="results/{name}_links.jsonl",
    log:
        "results/logs/linking/sets/{name}/links.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        **GPU,
        mem_mb=memory(3000, per_input_mb=1),
        runtime=minutes(30, per_input_mb=0.05),
    params:
        stage=stage("linking"),
        encoding=settings.encoding,
    script:
        "../scripts/write_links.py"


rule link_scores:
    input:
        gold=lambda wildcards: LINKING.sets[wildcards.name],
        links="results/{name}_links.jsonl",
        entities="results/mentions/sets/{name}/entities.parquet",
        linker="results/linking/linker",
        encoder=LINKING_ENCODER,
    output:
        scores="results/{name}_link_scores.json",
    log:
        "results/logs/linking/sets/{name}/scores.log",
    wildcard_constraints:
        name="|".join(LINKING_LABELLED) or "(?!)",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        **GPU,
        mem_mb=memory(3000, per_input_mb=1),
        runtime=minutes(30, per_input_mb=0.05),
    params:
        stage=stage("score"),
        encoding=settings.encoding,
    script:
        "../scripts/score_links.py"


rule wikidata_linker:
    input:
        table="results/knowledge/items.parquet",
    output:
        linker=directory("results/linking/wikidata"),
    log:
        "results/logs/linking/wikidata.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, per_input_mb=6),
        runtime=minutes(10, per_input_mb=0.02),
    params:
        stage=stage("linking"),
        type_map=settings.knowledge.type_map,
    script:
        "../scripts/wikidata_linker.py"
