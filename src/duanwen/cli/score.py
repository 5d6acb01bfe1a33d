"""`duanwen score`."""

from argparse import Namespace

import msgspec

from duanwen.evaluation.files import score_conll
from duanwen.evaluation.scoring import Score


def main(arguments: Namespace) -> None:
    scores = score_conll(arguments.gold, arguments.predicted, arguments.encoding)
    if arguments.json:
        print(msgspec.json.format(msgspec.json.encode(scores)).decode())
        return
    _print_table(scores.types | {"all types": scores.micro})
    print(f"macro {scores.macro_f1:.4f} micro {scores.micro.f1:.4f}")


def _print_table(rows: dict[str, Score]) -> None:
    print("precision  recall      F1     gold")
    for name, score in rows.items():
        print(f"{score.precision:9.4f}{score.recall:8.4f}{score.f1:8.4f}{score.gold:9}  {name}")
