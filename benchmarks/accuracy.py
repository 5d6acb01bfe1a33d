"""Train on real data, and print the time, the memory and the scores.

    python benchmarks/accuracy.py DATA WORK multiconer unlabelled labelled

DATA holds the corpora, laid out as in docs/results.md. Runs go under WORK, and resume. Needs Linux.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from time import perf_counter, sleep
from typing import Any

import psutil

import duanwen
from duanwen.evaluation.recognition import read_scores
from duanwen.evaluation.scoring import compare_types, items_of
from duanwen.formats.conll import Block, read_conll
from duanwen.formats.labelled import read_annotated
from duanwen.formats.source import Source
from duanwen.text.spans import Span

SNAKEFILE = Path(__file__).resolve().parent.parent / "Snakefile"
Config = dict[str, Any]


def knowledge(data: Path) -> Config:
    return {
        "wikidata": data / "wikidata/zh-extract.json.gz",
        "name_lists": [*data.glob("wikipedia/zhwiki-*-all-titles-in-ns0.gz")],
    }


def multiconer(data: Path, **sets: Path) -> Config:
    folder = data / "multiconer-zh"
    usual = {
        "test": folder / "unseen.conll",
        "dev": folder / "dev.conll",
        "queries": folder / "queries.conll",
    }
    return {"data": {"train": folder / "train.conll", **(sets or usual)}, "knowledge": knowledge(data)}


def corpus(data: Path, name: str) -> Config:
    files = {path.name.split(".")[0]: path for path in sorted((data / name).iterdir(), reverse=True)}
    return {"data": files, "knowledge": knowledge(data)}


def english(data: Path) -> Config:
    config = corpus(data, "multiconer-en") | {"encoder": {"name": "google-bert/bert-base-uncased"}}
    return config | {"knowledge": {"wikidata": config["knowledge"]["wikidata"], "languages": ["en"]}}


def queries(
    data: Path, path: Path, keep: Callable[[int], bool], form: Callable[[Block], str] | None = None
) -> Path:
    """Write some of the queries, counted from 0."""
    blocks = (
        block for number, block in enumerate(read_conll(data / "multiconer-zh/queries.conll")) if keep(number)
    )
    if not path.exists():
        path.write_text(
            "".join(form(block) if form else block.format(block.tags) for block in blocks), "utf-8"
        )
    return path


def repeated(data: Path, path: Path, count: int) -> Path:
    """Unlabelled queries, each with a number of its own so that no two are the same."""
    blocks = cycle(read_conll(data / "multiconer-zh/queries.conll"))
    if not path.exists():
        rows = ([*block.tokens, str(n), "\n"] for n, block in zip(range(count), blocks, strict=False))
        path.write_text("".join(map("\n".join, rows)), "utf-8")
    return path


def plan(name: str, data: Path, work: Path, vectors: Path | None) -> tuple[Path, Config]:
    """A run's folder and config. Those that build on the default run share its folder."""
    shared = work / "multiconer"
    match name:
        case "multiconer":
            return shared, multiconer(data)
        case "unlabelled":
            even = queries(data, work / "even.txt", lambda n: n % 2 == 0, lambda block: block.text + "\n")
            odd = queries(data, work / "odd.conll", lambda n: n % 2 == 1)
            return shared, multiconer(data, odd_queries=odd) | {"adapt": {"unlabelled": even}}
        case "labelled":
            twelfth = queries(data, work / "twelfth.conll", lambda n: n % 12 == 0)
            rest = queries(data, work / "rest.conll", lambda n: n % 12 != 0)
            sets = {"other_queries": rest, "adapted_dev": data / "multiconer-zh/dev.conll"}
            return shared, multiconer(data, **sets) | {"adapt": {"labelled": twelfth}}
        case "large":
            return shared, multiconer(data, large=repeated(data, work / "large.conll", 150_000))
        case "variants":
            config = multiconer(data)
            config["knowledge"]["word_vectors"] = vectors
            taggers = {"variants": ["plain", "words", "gazetteer", "both"], "folds": 2}
            return work / name, config | {"taggers": taggers, "fragments": {"ratio": 0}}
        case "shop":
            files = {part: data / f"shop/{part}.conll" for part in ("train", "test", "dev")}
            return work / name, {"data": files, "knowledge": knowledge(data)}
        case "english":
            return work / name, english(data)
    return work / name, corpus(data, name)


def run(folder: Path, targets: Sequence[str], options: Sequence[str]) -> None:
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "-s",
        SNAKEFILE,
        "--configfile",
        "config.json",
        "--cores",
        "8",
    ]
    start, peak = perf_counter(), 0
    with (folder / "snakemake.log").open("a") as log:
        process = psutil.Popen(
            [*command, *targets, *options], cwd=folder, stdout=log, stderr=subprocess.STDOUT
        )
        while process.poll() is None:
            # Proportional sizes: jobs share the stored states, and the libraries.
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_full_info().pss for p in [process, *process.children(True)]))
            sleep(2)
    if process.returncode:
        sys.exit(f"The run failed: see {folder / 'snakemake.log'}")
    print(f"{' '.join(targets)}: {(perf_counter() - start) / 60:.1f} min, {peak / 1e9:.1f} GB", flush=True)


def report(name: str, gold_file: Path, results: Path) -> None:
    gold, predicted = (
        [text.spans or () for text in read_annotated(Source(path=str(path)))]
        for path in (gold_file, results / f"{name}_preds.jsonl")
    )
    types = {span.type for spans in gold for span in spans}
    for half, part in (("whole", slice(None)), ("even", slice(0, None, 2)), ("odd", slice(1, None, 2))):
        scores = compare_types(items_of(gold[part]), items_of(predicted[part]))
        line = f"{name:14} {half:5} macro {scores.macro_f1:.3f} micro {scores.micro.f1:.3f}"
        pairs = zip(gold[part], predicted[part], strict=True)
        if free := [any(span.type in types for span in spans) for due, spans in pairs if not due]:
            line += f"  entity-free sentences given one: {sum(free) / len(free):.1%} of {len(free)}"
        print(line)
    errors = read_scores(results / f"{name}_scores.json").calibration
    print("calibration error:", {over: round(calibration.error, 3) for over, calibration in errors.items()})
    print((results / f"{name}_ablation.tsv").read_text("utf-8"), flush=True)


def check_against_predict(name: str, gold_file: Path, results: Path) -> None:
    """For a corpus of characters. The strings are joined here, so that a fault in the reader shows."""
    blocks = list(read_conll(gold_file))
    found = duanwen.load(results / "model").predict(["".join(block.tokens) for block in blocks])
    predicted = ([Span(entity.start, entity.end, entity.type) for entity in entities] for entities in found)
    own = compare_types(items_of(block.token_spans() for block in blocks), items_of(predicted)).micro
    scores = read_scores(results / f"{name}_scores.json")
    print(
        f"{name}: micro F1 {scores.saved.micro.f1:.4f} in the workflow, {own.f1:.4f} from predict. "
        f"{scores.unreachable} of {own.gold:,} entities are unreachable."
    )
    if own != scores.saved.micro:
        sys.exit(f"The workflow scores {scores.saved.micro}, but predict on the raw strings {own}.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    names = [
        "multiconer",
        "unlabelled",
        "labelled",
        "large",
        "variants",
        "weibo",
        "resume",
        "shop",
        "english",
    ]
    parser.add_argument("runs", nargs="+", choices=names)
    parser.add_argument("--vectors", type=Path, help="word2vec text, for `variants`")
    parser.add_argument("--models", action="store_true", help="also write the model folders")
    arguments, options = parser.parse_known_args()
    data, work = arguments.data.resolve(), arguments.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    for name in arguments.runs:
        print(f"== {name}", flush=True)
        folder, config = plan(name, data, work, arguments.vectors and arguments.vectors.resolve())
        folder.mkdir(exist_ok=True)
        (folder / "config.json").write_text(json.dumps(config, default=str, indent=2))
        sets = {key: path for key, path in config["data"].items() if key != "train"}
        run(folder, [f"results/{next(iter(sets))}_preds.conll"], options)
        if name == "large":
            continue
        run(
            folder,
            [f"results/{key}_{kind}" for key in sets for kind in ("preds.conll", "scores.json")],
            options,
        )
        for key, path in sets.items():
            report(key, path, folder / "results")
        if name == "shop":
            run(folder, ["results/model"], options)
            for key, path in sets.items():
                check_against_predict(key, path, folder / "results")
        if arguments.models:
            run(folder, ["results/model", "results/model-fast"], options)


if __name__ == "__main__":
    main()
