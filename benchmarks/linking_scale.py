"""Index a generated base, with a kill half-way, and time linking against it and against a small one.

python benchmarks/linking_scale.py WORK [--entities 400000] [--layer 1] [--length 8]

The options set how deep the encoder runs and how much of each description it reads for the whole base. They
change neither the size of the index nor the work of searching it. The defaults of the product are timed on
the small base.
"""

import argparse
import json
import multiprocessing
import statistics
from functools import partial
from pathlib import Path
from time import perf_counter, sleep

import numpy as np
from wikidata_measure import measure

from duanwen.encoder.prepare import prepare_encoder
from duanwen.encoder.settings import EncoderSettings
from duanwen.encoder.states import Encoder
from duanwen.formats.ccks import Document, Mention
from duanwen.formats.source import Source
from duanwen.knowledge.lexicon.compile import compile_lexicon
from duanwen.knowledge.tables import read_table
from duanwen.linking.base import index_base
from duanwen.linking.detection import write_lexicon
from duanwen.linking.linker import Linker
from duanwen.linking.settings import DisambiguationSettings
from duanwen.linking.train import train_linker
from duanwen.linking.vectors import store_entity_vectors
from duanwen.text.units import Text

SMALL, BEARERS = 1024, 4


def characters(seed: int, count: int) -> str:
    return (
        np.random.default_rng(seed).integers(0x4E00, 0x6000, count, dtype="<u2").tobytes().decode("utf-16-le")
    )


def name_of(entity: int) -> str:
    return characters(entity // BEARERS, 4)


def generate(path: Path, entities: int) -> None:
    """Each entity has 300 characters of facts, an alias of its own and a subject that it shares."""
    with path.open("w", encoding="utf-8") as file:
        for entity in range(entities):
            text = characters(10**9 + entity, 305)
            facts = [{"predicate": "摘要", "object": text[:200]}]
            facts += [{"predicate": "属性", "object": text[at : at + 10]} for at in range(200, 300, 10)]
            entry = {
                "subject_id": str(entity),
                "subject": name_of(entity),
                "alias": [text[300:]],
                "data": facts,
            }
            file.write(json.dumps(entry, ensure_ascii=False) + "\n")


def documents(entities: range) -> list[Document]:
    return [
        Document(entity, name_of(entity) + characters(2 * 10**9 + entity, 16), (Mention(0, 4, str(entity)),))
        for entity in entities
    ]


def index_names(work: Path) -> None:
    write_lexicon(Source(path=str(work / "kb")), work / "lexicon.parquet", work / "links.parquet")
    compile_lexicon(
        read_table(work / "lexicon.parquet"), read_table(work / "links.parquet"), work / "index", pages=1
    )


def link(folders: list[Path], encoder: Path) -> None:
    """The bases take turns at each text, so that both meet the same load."""
    shared, times = Encoder(encoder), {folder: [] for folder in folders}
    linkers = {folder: Linker(folder / "linker", lambda _: shared) for folder in folders}
    for document in documents(range(1, SMALL, 3)):
        for folder, linker in linkers.items():
            start = perf_counter()
            linker.link([Text(document.text)], [[(0, 4)]])
            times[folder].append(perf_counter() - start)
    for folder in folders:
        print(f"  {folder.name} entities: {statistics.median(times[folder]) * 1000:.2f} ms a text (median)")


def report(step: str, task: partial) -> None:
    seconds, megabytes = measure(task)
    print(f"  {step}: {seconds:.1f} s, {megabytes} MB", flush=True)


def kill_half_way(task: partial, folder: Path, size: int) -> None:
    process = multiprocessing.get_context("spawn").Process(target=task)
    process.start()
    start, done = perf_counter(), 0
    while process.is_alive() and done < size / 2:
        sleep(0.2)
        done = sum(path.stat().st_size for path in folder.glob("checkpoint"))
    process.kill()
    process.join()
    print(f"  vectors: killed at {done / size:.0%}, after {perf_counter() - start:.1f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--entities", type=int, default=400_000)
    parser.add_argument("--layer", default="1")
    parser.add_argument("--length", type=int, default=8)
    arguments = parser.parse_args()
    encoder, whole = arguments.work / "encoder", arguments.work / "whole-encoder"
    measure(prepare_encoder, EncoderSettings(layer=arguments.layer), encoder)
    measure(prepare_encoder, EncoderSettings(layer="last"), whole)
    for entities in (SMALL, arguments.entities):
        print(f"{entities:,} entities", flush=True)
        work = arguments.work / str(entities)
        work.mkdir(exist_ok=True)
        base, vectors = work / "base", work / "vectors.npy"
        generate(work / "kb", entities)
        report("base", partial(index_base, work / "kb", base))
        report("names for detection", partial(index_names, work))
        store = partial(
            store_entity_vectors,
            base,
            encoder,
            vectors,
            length=arguments.length,
            checkpoint=vectors.with_name("checkpoint"),
        )
        if entities == SMALL:
            length = DisambiguationSettings().description_length
            report(
                "vectors, default settings",
                partial(store_entity_vectors, base, whole, vectors, length=length),
            )
        else:
            kill_half_way(store, work, entities * 4 * Encoder(encoder).info.dimension)
        report("vectors", store)
        train = partial(train_linker, documents(range(0, SMALL, 3)), work / "linker", seed=0)
        report("linker", partial(train, base=base, vectors=vectors, encoder=encoder))
    print("linking", flush=True)
    report(
        "both", partial(link, [arguments.work / str(size) for size in (SMALL, arguments.entities)], encoder)
    )


if __name__ == "__main__":
    main()
