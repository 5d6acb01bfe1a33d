"""Write a spaCy model's word vectors as word2vec text. Run it where spaCy and the model are installed.

python benchmarks/spacy_vectors.py zh-vectors.txt
"""

import argparse
from pathlib import Path

import spacy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--model", default="zh_core_web_md")
    arguments = parser.parse_args()

    vocabulary = spacy.load(arguments.model).vocab
    vectors = vocabulary.vectors
    # Many words share a row, so each row is formatted once.
    rows = [" ".join(f"{value:.5g}" for value in row) for row in vectors.data.tolist()]
    words = [(vocabulary.strings[key], row) for key, row in vectors.key2row.items()]
    lines = [(word, row) for word, row in words if word.strip() and word.isprintable()]
    with arguments.output.open("w", encoding="utf-8") as output:
        output.write(f"{len(lines)} {vectors.shape[1]}\n")
        output.writelines(f"{word} {rows[row]}\n" for word, row in lines)


if __name__ == "__main__":
    main()
