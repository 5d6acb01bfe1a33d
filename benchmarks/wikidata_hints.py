"""Build the lexicon from real files, and check its qualifier hints against a labelled corpus.

python benchmarks/wikidata_hints.py WIKIDATA_DUMP TITLES TRAIN_CONLL SCRATCH_FOLDER

The names checked are the corpus's distinct mentions that have a hint and no type from Wikidata. The corpus
must use the lexicon's types.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.compute as pc
from wikidata_measure import measure

from duanwen.compute.runtime import available_cores
from duanwen.formats.source import Source
from duanwen.knowledge import tables
from duanwen.knowledge.build import Outputs, build_lexicon
from duanwen.knowledge.settings import CHINESE, NOT_ENTITIES, PAPER_TYPES
from duanwen.knowledge.wikidata import read_dump
from duanwen.recognition.examples.training import read_examples
from duanwen.text.normalising import normalise


def build(dump: Path, titles: Path, folder: str) -> None:
    entities = Path(folder, "entities.parquet")
    read_dump(dump, entities, languages=CHINESE)
    build_lexicon(
        Outputs.under(folder),
        types=PAPER_TYPES,
        exclude=NOT_ENTITIES,
        entities=[entities],
        name_lists=[Source(path=str(titles))],
        threads=available_cores(),
    )


def usual_types(corpus: Path) -> dict[str, str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in read_examples(Source(path=str(corpus))):
        for span in sentence.spans:
            counts[normalise(sentence.text[span.start : span.end])][span.type] += 1
    return {name: types.most_common(1)[0][0] for name, types in counts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("dump", "titles", "corpus", "scratch"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()

    with TemporaryDirectory(dir=arguments.scratch) as folder:
        seconds, peak = measure(build, arguments.dump, arguments.titles, folder)
        lexicon = tables.read_table(Outputs.under(folder).lexicon, ["name", "types", "hints"])
    typed, hinted = (pc.list_value_length(pc.field(column)) > 0 for column in ("types", "hints"))
    print(f"{len(lexicon):,} names in {seconds:.1f} s, peak {peak} MB")
    print(f"{len(lexicon.filter(typed)):,} with a type, {len(lexicon.filter(hinted)):,} with a hint")

    gold = usual_types(arguments.corpus)
    rows = lexicon.filter(hinted & ~typed & pc.field("name").isin(gold)).to_pylist()
    [(commonest, count)] = Counter(gold[row["name"]] for row in rows).most_common(1)
    print(f"always {commonest}: {count / len(rows):.3f} right")
    for share in (0, 0.5, 0.8):
        best = [(row["hints"][0], gold[row["name"]]) for row in rows]
        right = [hint["type"] == kind for hint, kind in best if hint["share"] >= share]
        print(f"best share at least {share}: {len(right):,} names, {sum(right) / len(right):.3f} right")


if __name__ == "__main__":
    main()
