"""Link each name in a Wikidata dump, as the type of an item that bears it, and count the answers.

python benchmarks/linking_wikidata.py WORK DUMP...

This checks that real dumps give a working linker. It is no accuracy: there are no labelled mentions.
"""

import argparse
from collections import Counter
from pathlib import Path

from duanwen.knowledge.build import Outputs, build_lexicon
from duanwen.knowledge.settings import KnowledgeSettings
from duanwen.knowledge.tables import read_table
from duanwen.knowledge.wikidata import read_dump
from duanwen.linking.wikidata import WikidataLinker, compile_items


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("dumps", nargs="+")
    arguments = parser.parse_args()
    settings, outputs = KnowledgeSettings(), Outputs.under(arguments.work)
    parts = [arguments.work / f"{number}.parquet" for number in range(len(arguments.dumps))]
    for dump, part in zip(arguments.dumps, parts, strict=True):
        read_dump(dump, part, languages=settings.languages)
    build_lexicon(outputs, types=settings.types, exclude=settings.exclude, entities=parts)
    compile_items(outputs.items, arguments.work / "linker", type_map={})
    items = read_table(outputs.items).to_pydict()
    types = [next(iter(kinds), None) for kinds in items["types"]]
    links = WikidataLinker(arguments.work / "linker").link(items["name"], types)
    answers = Counter(
        "its own item" if found == qid else "another item" if found else "NIL"
        for (found, _), qid in zip(links, items["qid"], strict=True)
    )
    print(f"{len(links):,} names of {len(set(items['qid'])):,} items:", dict(answers))


if __name__ == "__main__":
    main()
