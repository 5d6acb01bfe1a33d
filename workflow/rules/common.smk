"""The validated config, and what the rule files share."""

import math
import os
import sys

from duanwen.config import parse_config
from duanwen.corpus.conll import is_labelled
from duanwen.errors import DuanwenError
from duanwen.runtime import available_cores

try:
    settings = parse_config(config)
    SETS = settings.data.sets if settings.data else {}
    LABELLED = [
        name
        for name, path in SETS.items()
        if os.path.exists(path) and is_labelled(path, settings.encoding) and not settings.is_trained_on(path)
    ]
except DuanwenError as error:
    sys.exit(f"Error: {error}")

RECIPES = settings.recipes()
ENCODERS = {key: encoder for recipe in RECIPES.values() for key, encoder in recipe.encoders().items()}
ENCODERS |= {encoder.key: encoder for encoder in (settings.linking.encoders() if settings.linking else [])}
ENVIRONMENT = "../../envs/duanwen.yaml"
GPU = {"gpu": 1} if settings.cluster.gpus else {}

# Raise a stage's number when its code would write something else, and its rules run again.
STAGE_VERSIONS = dict.fromkeys(
    "dump articles lexicon corpus examples encoder inputs tagger vote templates candidates ranker adapt "
    "predict linking model distil score report".split(),
    1,
)

# LightGBM's threads otherwise spin, and are many times slower when another program takes a core.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")

# More jobs than cores would finish no sooner, and each holds its own memory.
if workflow.is_main_process and workflow.resource_settings.nodes is None:
    if (workflow.resource_settings.cores or 0) > available_cores():
        workflow.global_resources["_cores"] = available_cores()


wildcard_constraints:
    task="|".join(RECIPES),
    name=r"[\w-]+",
    key=r"[A-Za-z0-9-]+",
    variant=r"\w+",
    fold=r"\d+",
    shard=r"\d+",


def stage(name):
    """A stage's version, as a parameter: its rules run again when it changes."""
    return f"{name} {STAGE_VERSIONS[name]}"


def memory(base_mb, per_input_mb=0):
    return lambda wildcards, input, attempt: attempt * math.ceil(base_mb + per_input_mb * input_mb(input))


def minutes(base, per_input_mb=0):
    return lambda wildcards, input, attempt: attempt * math.ceil(base + per_input_mb * input_mb(input))


def input_mb(paths):
    files = [os.path.join(folder, name) for path in paths for folder, _, names in os.walk(path) for name in names]
    return sum(os.path.getsize(path) for path in [*paths, *files] if os.path.isfile(path)) / 2**20


def recipe_of(wildcards):
    return RECIPES[wildcards.task]


def type_map_of(task):
    return settings.knowledge.type_map if task == "recognition" else {}


def knowledge_of(task, table):
    return f"results/{'knowledge' if task == 'recognition' else task}/{table}.parquet"


def vectors_of(task):
    return f"results/{task}/vectors.parquet" if RECIPES[task].taggers.needing_vectors() else []


def frozen_encoders(task, variants=None):
    """The keys of the shared encoders that some variants read: by default, all of them."""
    recipe = RECIPES[task]
    if recipe.taggers.training.fine_tune:
        return []
    encoders = map(recipe.encoder_of, variants or recipe.taggers.variants)
    return list(dict.fromkeys(encoder.key for encoder in encoders if encoder))


def taggers_of(task, variants=None, under=None):
    taggers = RECIPES[task].taggers
    return [
        f"{under or f'results/{task}'}/taggers/{variant}/{fold}"
        for variant in variants or taggers.variants
        for fold in range(taggers.folds)
    ]


def stored_examples(task, variants=None):
    """The inputs of a rule that runs taggers on their own training examples."""
    return {
        "examples": f"results/{task}/train/examples.parquet",
        "states": [f"results/{task}/train/states/{key}.npy" for key in frozen_encoders(task, variants)],
        "taggers": taggers_of(task, variants),
        "matcher": f"results/{task}/index",
        "vectors": vectors_of(task),
    }


def voter_parts(task, adapted=True):
    """The inputs of a rule that runs a recogniser's taggers on new text."""
    under = folder_of(task, adapted)
    return {
        "taggers": taggers_of(task, under=under),
        "matcher": f"results/{task}/index",
        "memory": f"{under}/memory",
        "vectors": vectors_of(task),
        "encoders": [f"results/encoders/{key}" for key in frozen_encoders(task)],
    }


def recogniser_parts(task, adapted=True):
    under = folder_of(task, adapted)
    return voter_parts(task, adapted) | {
        "templates": f"{under}/templates.parquet",
        "ranker": f"{under}/ranker/model",
    }


def folder_of(task, adapted):
    is_adapted = adapted and task == "recognition" and settings.adapt.paths()
    return f"results/{task}/adapted" if is_adapted else f"results/{task}"


def shard_count(task, name):
    path = (SETS if task == "recognition" else settings.linking.sets).get(name)
    if path is None:
        raise WorkflowError(f"The config names no file {name!r} to predict.")
    if path in settings.downloads:
        return 8  # its size is not known before it arrives
    compression = 5 if path.endswith((".gz", ".bz2", ".xz", ".zst")) else 1
    return max(1, math.ceil(compression * input_mb([path]) / settings.cluster.shard_megabytes))


def variant_of(wildcards):
    return recipe_of(wildcards).taggers.variants[wildcards.variant]


def variant_vectors(wildcards):
    return vectors_of(wildcards.task) if variant_of(wildcards).reads_vectors else []


def tagger_sources(wildcards):
    train, encoder = f"results/{wildcards.task}/train", recipe_of(wildcards).encoder_of(wildcards.variant)
    return {
        "examples": f"{train}/{'repaired' if variant_of(wildcards).repaired else 'examples'}.parquet",
        "states": [f"{train}/states/{key}.npy" for key in frozen_encoders(wildcards.task, [wildcards.variant])],
        "encoder": f"results/encoders/{encoder.key}" if encoder else [],
    }


def by_training(frozen, fine_tuned):
    """A resource that depends on whether the encoder is trained too."""

    def resource(wildcards, input, attempt):
        chosen = fine_tuned if recipe_of(wildcards).taggers.training.fine_tune else frozen
        return chosen(wildcards, input, attempt)

    return resource


def shard_votes(wildcards):
    count = shard_count(wildcards.task, wildcards.name)
    folder = f"results/{wildcards.task}/sets/{wildcards.name}/votes"
    return [f"{folder}/{shard}-of-{count}.parquet" for shard in range(count)]


def adaptation_texts():
    return {kind: f"results/recognition/adapted/{kind}.parquet" for kind in settings.adapt.paths()}


def seen_texts(wildcards):
    """All text that a recogniser learned from."""
    more = adaptation_texts().values() if wildcards.task == "recognition" else []
    return [f"results/{wildcards.task}/train/sentences.parquet", *more]


def model_parts(wildcards):
    inputs = {f"{task}_{part}": paths for task in RECIPES for part, paths in recogniser_parts(task).items()}
    if settings.linking:
        inputs["linker"] = "results/linking/linker"
        inputs["linker_encoders"] = [f"results/encoders/{e.key}" for e in settings.linking.encoders()]
    elif settings.knowledge.wikidata:
        inputs["wikidata"] = "results/linking/wikidata"
    return inputs
