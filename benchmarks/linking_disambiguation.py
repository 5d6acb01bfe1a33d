"""Accuracy on gold mentions, for each system of a linker.

python benchmarks/linking_disambiguation.py DATA WORK [--method paper] [--layer 8] [--held-out]

DATA holds kb_data, train.json and test.json. Encoders and entity vectors are kept in WORK for the next call.
"""

import argparse
import logging
from pathlib import Path
from time import perf_counter

from duanwen.encoder.prepare import prepare_encoder
from duanwen.encoder.settings import EncoderSettings
from duanwen.encoder.states import Encoder
from duanwen.linking.base import index_base
from duanwen.linking.detection import read_training
from duanwen.linking.linker import Linker
from duanwen.linking.scores import score_disambiguation
from duanwen.linking.settings import DisambiguationSettings
from duanwen.linking.train import train_linker, train_paper_linker
from duanwen.linking.vectors import store_entity_vectors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--method", choices=["lightgbm", "paper"], default="lightgbm")
    parser.add_argument("--layer", default="last")
    parser.add_argument(
        "--held-out", action="store_true", help="score every fifth training text, and not test"
    )
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("duanwen").setLevel(logging.INFO)

    train = read_training(arguments.data / "train.json")
    if arguments.held_out:
        train, test = [document for number, document in enumerate(train) if number % 5], train[::5]
    else:
        test = read_training(arguments.data / "test.json")
    settings, chosen = DisambiguationSettings(method=arguments.method), EncoderSettings(layer=arguments.layer)
    work, encoder = arguments.work / arguments.data.name, arguments.work / chosen.key
    base, vectors, folder = work / "base", work / f"{chosen.key}.npy", work / settings.method

    start = perf_counter()
    index_base(arguments.data / "kb_data", base)
    if settings.method == "paper":
        train_paper_linker(train, folder, base=base, settings=settings, seed=0)
    else:
        if not encoder.exists():
            prepare_encoder(chosen, encoder)
        if not vectors.exists():
            store_entity_vectors(base, encoder, vectors, length=settings.description_length)
        train_linker(train, folder, base=base, vectors=vectors, encoder=encoder, seed=0)
    print(f"trained in {perf_counter() - start:.0f} s")

    systems, calibration = score_disambiguation(test, Linker(folder, lambda _: Encoder(encoder)))
    for name, accuracies in systems.items():
        parts = {part: getattr(accuracies, part) for part in accuracies.__struct_fields__}
        print(
            f"{name:22}",
            *(f"{part} {of.accuracy:.4f} ({of.mentions})" for part, of in parts.items()),
            sep="  ",
        )
    print(f"expected calibration error {calibration.error:.4f}")


if __name__ == "__main__":
    main()
