"""Tables 1 and 2 of the CCKS paper: one tagger a row, trained on train.json and scored on test.json.

python benchmarks/linking_tables.py DATA VECTORS WORK [--epochs 4] [--encoders NAME ...]
"""

import argparse
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from duanwen.compute.runtime import available_cores
from duanwen.encoder.prepare import prepare_encoder
from duanwen.encoder.settings import EncoderSettings
from duanwen.encoder.states import Encoder
from duanwen.evaluation.scoring import Score
from duanwen.formats.source import Source
from duanwen.knowledge.lexicon.compile import compile_lexicon
from duanwen.knowledge.lexicon.index import Lexicon
from duanwen.knowledge.tables import page_count, read_table
from duanwen.knowledge.vectors import filter_vectors
from duanwen.linking.detection import MENTION, read_training, write_labelled, write_lexicon
from duanwen.linking.scores import score_detection
from duanwen.recognition.tagger.ensemble import Ensemble
from duanwen.recognition.tagger.inputs import Analysis, WordVectors
from duanwen.recognition.tagger.settings import Training, Variant
from duanwen.recognition.tagger.train import Examples, train_tagger
from duanwen.text.sentences import read_sentences, read_strings
from duanwen.text.units import Text

INPUTS = ["characters", "segmentation", "matches", "word_vectors", "position"]
SUFFIXES = ["", "+f1", "+f2", "+CWR", "+f3"]


def rows(encoders: list[EncoderSettings]) -> dict[str, Variant]:
    table = {
        "BiLSTM" + "".join(SUFFIXES[:count]): Variant(inputs=INPUTS[:count], decoder="pointer")
        for count in range(1, len(INPUTS) + 1)
    }
    table["DGCNN" + "".join(SUFFIXES)] = Variant(inputs=INPUTS, body="dgcnn", decoder="pointer")
    return table | {
        f"{Path(encoder.name).name}+{tags.upper()}": Variant(
            inputs=["encoder"], decoder=tags, encoder=encoder
        )
        for encoder in encoders
        for tags in ("bio", "bmewo")
    }


def prepare(data: Path, vectors: Path, work: Path, encoders: list[EncoderSettings]) -> None:
    lexicon, links = work / "lexicon.parquet", work / "link_counts.parquet"
    write_lexicon(Source(path=str(data / "kb_data")), lexicon, links)
    compile_lexicon(read_table(lexicon), read_table(links), work / "index", pages=page_count(lexicon))
    for name in ("train", "test"):
        write_labelled(read_training(data / f"{name}.json"), work / f"{name}.parquet")
    filter_vectors(
        Source(path=str(vectors)),
        work / "vectors.parquet",
        lexicon=lexicon,
        texts=read_strings(work / "train.parquet"),
    )
    for encoder in encoders:
        prepare_encoder(encoder, work / encoder.key)
        for name in ("train", "test"):
            texts = list(map(Text, read_strings(work / f"{name}.parquet")))
            Encoder(work / encoder.key).store(
                [text.raw for text in texts], work / f"{encoder.key}.{name}.npy"
            )


def measure_row(name: str, variant: Variant, *, data: Path, work: Path, epochs: int) -> Score:
    lexicon, vectors = Lexicon(work / "index"), WordVectors.load(work / "vectors.parquet")
    train, test = (
        Analysis.of(read_strings(work / f"{n}.parquet"), lexicon, vectors) for n in ("train", "test")
    )
    key = variant.encoder.key if variant.encoder else None
    states = [np.load(work / f"{key}.train.npy", mmap_mode="r")] if key else []
    train_tagger(
        [Examples(read_sentences(work / "train.parquet"), [*states, train.features(variant.inputs)])],
        work / "taggers" / name,
        name=name,
        variant=variant,
        fold=0,
        types=[MENTION],
        training=Training(epochs=epochs),
        seed=0,
        encoder=work / key if key else None,
    )
    votes = Ensemble([work / "taggers" / name]).vote(test, lambda key: np.load(work / f"{key}.test.npy"))
    detected: dict[int, list[tuple[int, int]]] = {}
    for sentence, start, end, _ in votes.majority().rows():
        detected.setdefault(sentence, []).append(test.texts[sentence].to_characters(start, end))
    return score_detection(read_training(data / "test.json"), detected)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "vectors", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--encoders", nargs="*", default=[EncoderSettings().name])
    arguments = parser.parse_args()
    encoders = [EncoderSettings(name=name, layer="last") for name in arguments.encoders]
    prepare(arguments.data, arguments.vectors, arguments.work, encoders)
    os.environ["OMP_NUM_THREADS"] = "1"
    table = rows(encoders)
    task = partial(measure_row, data=arguments.data, work=arguments.work, epochs=arguments.epochs)
    with ProcessPoolExecutor(available_cores(), multiprocessing.get_context("spawn")) as pool:
        for name, score in zip(table, pool.map(task, table, table.values()), strict=True):
            print(f"| {name} | {score.f1:.4f} | {score.precision:.4f} | {score.recall:.4f} |", flush=True)


if __name__ == "__main__":
    main()
