"""Time the model folders against a plain BERT tagger, in one run, from strings in to entities out.

    python benchmarks/speed.py RESULTS DATA [--scale MODEL]

RESULTS holds `model` and `model-fast`, and DATA is as for accuracy.py. Use a quiet machine. Needs Linux.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from time import perf_counter

import duanwen
from duanwen.formats.conll import read_conll
from duanwen.formats.schemes import tags_to_spans

Predict = Callable[[Sequence[str]], object]
MODELS = ("model", "model-fast")


def baseline() -> Predict:
    """bert-base-chinese with a token-classification head, in fp32, on length-sorted batches."""
    import torch
    import transformers

    name, tags = "google-bert/bert-base-chinese", ["O", *(f"{part}-{n}" for n in range(6) for part in "BI")]
    transformers.logging.set_verbosity_error()
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    network = transformers.AutoModelForTokenClassification.from_pretrained(name, num_labels=len(tags)).eval()

    def predict(texts: Sequence[str]) -> object:
        ordered, found = sorted(texts, key=len), []
        for first in range(0, len(ordered), 32):
            batch = tokenizer(ordered[first : first + 32], padding=True, truncation=True, return_tensors="pt")
            with torch.inference_mode():
                rows = network(**batch).logits.argmax(dim=2).tolist()
            found += [tags_to_spans([tags[tag] for tag in row]) for row in rows]
        return found

    return predict


def seconds(predict: Predict, texts: Sequence[str]) -> float:
    start = perf_counter()
    predict(texts)
    return perf_counter() - start


def command(*arguments: object) -> str:
    """The time and peak memory of one `duanwen` command."""
    # A new interpreter starts it: a child of this process would report this one's peak.
    program = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(f'{time.perf_counter() - start:.2f} s,',"
        "f'{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6:.2f} GB')"
    )
    words = [sys.executable, "-c", program, Path(sys.executable).with_name("duanwen"), *arguments]
    return subprocess.check_output(list(map(str, words)), text=True).strip()


def compare(systems: dict[str, Predict], sets: dict[str, list[str]]) -> None:
    for predict in systems.values():
        predict(sets["queries"][:64])
    for label, texts in sets.items():
        # The systems take turns, so that a busy moment does not favour one.
        rounds = [{name: seconds(predict, texts) for name, predict in systems.items()} for _ in range(3)]
        best = {name: min(times[name] for times in rounds) for name in systems}
        for name, time in best.items():
            print(
                f"{label:8} {name:11} {len(texts) / time:7.0f} texts/s {best['baseline'] / time:5.1f}x",
                flush=True,
            )
    ten = [text for text in sets["queries"] if len(text) == 10][:200]
    for name, predict in systems.items():
        print(f"10 characters, {name}: {1000 * median(seconds(predict, [t]) for t in ten):.1f} ms")


def scale(folder: Path, queries: list[str], sentences: list[str], scratch: Path) -> None:
    """Each interface on each size of input. One that takes `tag` over 20 s goes through no other."""
    rng, model, file = random.Random(0), duanwen.load(folder), scratch / "texts.txt"
    long = ["".join(rng.sample(sentences, 10)) for _ in range(1000)]
    inputs = {"1 short": queries[:1], "1 long": long[:1], "1,000 short": rng.choices(queries, k=1000)}
    inputs |= {"1,000 long": long, "1 of 100,000 characters": ["".join(long)[:100_000]]}
    inputs["100,000 short"] = rng.choices(queries, k=100_000)
    if folder.name == "model-fast":
        inputs["1,000,000 short"] = rng.choices(queries, k=1_000_000)
    model.link(queries[:10])
    for label, texts in inputs.items():
        file.write_text("\n".join(texts) + "\n", "utf-8")
        tagged = command("tag", "--model", folder, file)
        print(f"{label}: tag {tagged}", end="", flush=True)
        if float(tagged.split()[0]) <= 20:
            print(f"; link {command('link', '--model', folder, file)}", end="")
            print(f"; predict() {seconds(model.predict, texts):.3f} s", end="")
            print(f"; link() {seconds(model.link, texts):.3f} s", end="")
        print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("results", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--scale", choices=MODELS, help="instead, time each interface on each size of input")
    arguments = parser.parse_args()
    folder = arguments.data / "multiconer-zh"
    sets = {
        name: [block.text for block in read_conll(folder / f"{name}.conll")] for name in ("dev", "queries")
    }
    print(f"{len(os.sched_getaffinity(0))} cores")
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.scale:
            return scale(arguments.results / arguments.scale, sets["queries"], sets["dev"], Path(scratch))
        sets["queries"] = sets["queries"][:1500]
        models = {name: duanwen.load(arguments.results / name).predict for name in MODELS}
        compare({"baseline": baseline(), **models}, sets)
        one = Path(scratch, "one.txt")
        one.write_text("播放周杰伦的稻香\n", "utf-8")
        for name in MODELS:
            print(
                f"first result, {name}:",
                command("tag", "--model", arguments.results / name, one),
            )
        print("--help:", command("--help"))


if __name__ == "__main__":
    main()
