"""`duanwen score`."""

from argparse import Namespace

import msgspec

from duanwen.errors import DuanwenError
from duanwen.evaluation.files import score_files
from duanwen.evaluation.scoring import Score, TypedScores
from duanwen.formats.lines import TextFile
from duanwen.formats.span_files import holds_spans


def main(arguments: Namespace) -> None:
    scores = _score(arguments.gold, arguments.predicted, arguments.encoding, arguments.input)
    if arguments.json:
        print(msgspec.json.format(msgspec.json.encode(scores)).decode())
    elif isinstance(scores, Score):
        _print_table({"links": scores})
    else:
        _print_table(scores.types | {"all types": scores.micro})
        print(f"macro {scores.macro_f1:.4f} micro {scores.micro.f1:.4f}")


def _score(gold: str, predicted: str, encoding: str, given: str | None) -> Score | TypedScores:
    if given != "ccks":
        file = TextFile(gold, encoding)
        if given or not (holds_spans(file) and any('"mention_data"' in line for line in file.head)):
            return score_files(file, TextFile(predicted, encoding))
    return _score_ccks(gold, predicted, encoding)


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
