"""The validated config, and what the rule files share."""

import json
import os
import sys
from pathlib import Path

from snakemake.utils import update_config

from duanwen.compute.gpus import start_run
from duanwen.compute.runtime import available_cores
from duanwen.errors import DuanwenError
from duanwen.formats.config_file import read_config
from duanwen.knowledge.database import machine_memory_mb
from duanwen.pipeline import events, layout, ledger
from duanwen.pipeline.config import parse_config
from duanwen.pipeline.layout import MENTIONS, RECOGNITION, TASK, Task, filled
from duanwen.pipeline.packaged import CONFIG, CONFIG_FILES_VARIABLE
from duanwen.pipeline.plan import Plan
from duanwen.pipeline.resources import SENTENCES, megabytes, memory, recogniser_mb, scaled, vectors_mb
from duanwen.pipeline.resume import hold_folder, record_start
from duanwen.settings import find_all

written_in = json.loads(os.environ.get(CONFIG_FILES_VARIABLE, "null"))
try:
    # A config given on the command line is whole, and inherits nothing from the usual one.
    values = {} if workflow.configfiles else read_config(CONFIG)
    update_config(values, config)
    settings = parse_config(values, (workflow.configfiles or [CONFIG]) if written_in is None else written_in)
    plan = Plan(settings)
except DuanwenError as error:
    events.send(events.Failed(str(error)))
    sys.exit(f"Error: {error}")

start_run()

ENVIRONMENT = "../../envs/duanwen.yaml"

# LightGBM's threads otherwise spin, and are many times slower when another program takes a core.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")

# A run on this machine starts no more jobs than it has cores and memory for. A job that asks for more than
# there is gets all of it, and so runs alone.
if workflow.is_main_process and workflow.resource_settings.nodes is None:
    if "mem_mb" not in workflow.global_resources:
        workflow.register_resource("mem_mb", machine_memory_mb())
    # No profile can lower --cores, and one that set default resources would displace a cluster's account.
    if (workflow.resource_settings.cores or 0) > available_cores():
        workflow.register_resource("_cores", available_cores())

if workflow.is_main_process:
    hold_folder(clear_stale_lock=True)
    ledger.set_dates()
    scores = {name: str(one.scores) for name, one in plan.scored.items()}
    link_scores = {name: str(path) for name, path in plan.link_scores.items()}
    events.send(events.Planned(scores, link_scores, list(plan.recipes), list(map(str, plan.targets()))))


onstart:
    record_start(local=workflow.local_exec)
    for message in ledger.keep_edited(plan.targets()):
        logger.warning(message)


onsuccess:
    for message in ledger.set_aside_outdated(plan.targets()):
        logger.warning(message)


wildcard_constraints:
    task="|".join(plan.recipes),
    name=r"[\w-]+",
    key=r"[A-Za-z0-9-]+",
    variant=r"\w+",
    fold=r"\d+",
    shard=r"\d+",
    shards=r"\d+",


def reads(rule, **named):
    """A rule's inputs: the `named` results, and each `Source` and `Path` in its params.

    The dates of users' files are ignored. The ledger says whether a job is due, and a job that is gets an
    input that is newer than its outputs.
    """

    def inputs(wildcards):
        paths = {
            name: value(wildcards) if callable(value) else filled(value, **dict(wildcards))
            for name, value in named.items()
        }
        params = {name: value(wildcards) if callable(value) else value for name, value in getattr(rules, rule).params.items()}
        results = [path for _, path in find_all(paths, Path)]
        job = ledger.Job(rule, dict(wildcards), params, results, Path(workflow.basedir, "workflow/scripts"))
        if change := job.change() if workflow.is_main_process else None:
            events.send(events.Due(job.name, change))
        return {
            **{name: value or [] for name, value in paths.items()},
            "parts": [path for path in job.results_read() if path not in results],
            # Snakemake would take braces for wildcards. The ledger still knows such a file.
            "files": [ancient(path) for path in job.users_files() if "{" not in str(path)],
            "now": ancient(ledger.NOW) if change is None else ledger.NOW,
        }

    return inputs


def recipe(wildcards):
    return plan.recipes[wildcards.task]


def variant(wildcards):
    return recipe(wildcards).taggers.variants[wildcards.variant]


def is_fine_tuned(wildcards):
    return recipe(wildcards).taggers.training.fine_tune


def by_training(frozen, fine_tuned):
    """A resource that depends on whether the encoder is trained too."""
    return lambda wildcards, input, attempt: (fine_tuned if is_fine_tuned(wildcards) else frozen)(wildcards, input, attempt)


def gpu(is_used):
    """One GPU for a job that would use it. An 8-bit encoder and trained heads run on the CPU."""
    return lambda wildcards: 1 if settings.cluster.gpus and is_used(wildcards) else None


def always(wildcards):
    return True


def has_float_encoder(wildcards):
    return any(not encoder.quantize for encoder in recipe(wildcards).encoders().values())


def has_float_linker(wildcards):
    return bool(plan.linking_encoder) and not plan.linking_encoder.quantize


def linker_encoder(wildcards):
    return next(iter(plan.linker_encoders().values()), None)


def one_of(names):
    return "|".join(names) or "(?!)"


def trained(parts):
    """The outputs of a rule that makes a recogniser from another."""
    folders = {"taggers": [directory(path) for path in parts.taggers], "name_counts": directory(parts.name_counts)}
    return folders | {"ranker": directory(parts.ranker)} | ({"templates": parts.templates} if parts.templates else {})


def variant_vectors(wildcards):
    return Task(wildcards.task).vectors if variant(wildcards).reads_vectors else None


def held_out_mb(task, variants=()):
    return recogniser_mb(plan.voters(task, variants), encodes=False)


def has_tuned_encoder(task, variants=()):
    recipe = plan.recipes[task]
    return recipe.taggers.training.fine_tune and any(map(recipe.encoder_of, variants or recipe.taggers.variants))


def adaptation_mb(wildcards):
    """The samples' states are held in memory, with those of their copies and of the replayed examples."""
    parts = plan.parts("recognition", adapted=False)
    tuning = 8 * megabytes([parts.taggers[0] / "encoder"])
    return recogniser_mb(parts) + tuning + 4000 * megabytes(plan.samples.values())
