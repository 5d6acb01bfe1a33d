"""The default linking run on CCKS files: time, memory and scores.

python benchmarks/linking.py DATA WORK [--no-base]

DATA holds kb_data, train.json and test.json. With --no-base, detection does not see the base's names.
"""

import argparse
import json
import resource
import subprocess
import sys
from pathlib import Path
from time import perf_counter

from duanwen.evaluation.scoring import Score
from duanwen.formats.ccks import read_documents
from duanwen.linking.detection import read_detected
from duanwen.linking.scores import read_scores, score_detection


def show(name: str, score: Score) -> None:
    print(f"{name:24}F1 {score.f1:.4f}  precision {score.precision:.4f}  recall {score.recall:.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("work", type=Path)
    parser.add_argument("--no-base", action="store_true")
    arguments = parser.parse_args()
    files = {"kb": "kb_data", "train": "train.json", "test": "test.json"}
    linking = {key: str(arguments.data / name) for key, name in files.items()}
    arguments.work.mkdir(parents=True, exist_ok=True)
    config = {"linking": linking | {"kb_in_detection": not arguments.no_base}}
    (arguments.work / "config.json").write_text(json.dumps(config), encoding="utf-8")

    entities = "results/mentions/sets/test/entities.parquet"
    snakefile = Path(__file__).resolve().parent.parent / "Snakefile"
    command = [sys.executable, "-m", "snakemake", entities if arguments.no_base else "all", "-s", snakefile]
    start = perf_counter()
    subprocess.run([*command, "--cores", "8", "--configfile", "config.json"], cwd=arguments.work, check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 10**6
    print(f"{(perf_counter() - start) / 60:.1f} minutes, {peak:.1f} GB in the largest process")

    gold = list(read_documents(linking["test"]))
    for name, detected in read_detected(arguments.work / entities).items():
        show(name, score_detection(gold, detected))
    if not arguments.no_base:
        scores = read_scores(arguments.work / "results/test_link_scores.json")
        show("end to end", scores.end_to_end)
        for name, accuracies in scores.disambiguation.items():
            print(f"{name:24}{accuracies}")
        print(f"expected calibration error {scores.calibration.error:.4f}")


if __name__ == "__main__":
    main()
