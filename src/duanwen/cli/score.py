"""`duanwen score`."""

import re
from argparse import Namespace

import msgspec

from duanwen.errors import DuanwenError
from duanwen.evaluation.files import score_conll
from duanwen.evaluation.scoring import Score

_CCKS_NAME = re.compile(r"(?i)\.jsonl?(\.(gz|bz2|xz|zst))?$")


def main(arguments: Namespace) -> None:
    is_ccks = arguments.input == "ccks" or (not arguments.input and _CCKS_NAME.search(arguments.gold))
    scores = (_score_ccks if is_ccks else score_conll)(
        arguments.gold, arguments.predicted, arguments.encoding
    )
    if arguments.json:
        print(msgspec.json.format(msgspec.json.encode(scores)).decode())
    elif isinstance(scores, Score):
        _print_table({"links": scores})
    else:
        _print_table(scores.types | {"all types": scores.micro})
        print(f"macro {scores.macro_f1:.4f} micro {scores.micro.f1:.4f}")


def _score_ccks(gold: str, predicted: str, encoding: str) -> Score:
    from duanwen.formats.ccks import read_documents
    from duanwen.linking.scores import score_results

    score = score_results(read_documents(gold, encoding), read_documents(predicted, encoding))
    if not score.gold:
        raise DuanwenError(f"{gold} has no mention with a kb_id, so there is nothing to score.")
    return score


def _print_table(rows: dict[str, Score]) -> None:
    print("precision  recall      F1     gold")
    for name, score in rows.items():
        print(f"{score.precision:9.4f}{score.recall:8.4f}{score.f1:8.4f}{score.gold:9}  {name}")
