"""Score the model folders, and the full model's own heads and ranker on an unquantised encoder.

python benchmarks/models.py RESULTS FILE.conll ...
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

import duanwen
from duanwen.encoder.pieces import EncoderInfo
from duanwen.encoder.prepare import prepare_encoder
from duanwen.encoder.settings import EncoderSettings
from duanwen.evaluation.files import score_predictor
from duanwen.formats.source import Source


def unquantised(model: Path, copy: Path) -> Path:
    shutil.copytree(model, copy)
    for folder in copy.glob("*/encoders/*"):
        info = EncoderInfo.read(folder)
        prepare_encoder(EncoderSettings(name=info.name, layer=info.layer, quantize=False), folder)
    manifest = json.loads((copy / "model.json").read_text())
    (copy / "model.json").write_text(json.dumps(manifest | {"files": {}}))
    return copy


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("results", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        full = arguments.results / "model"
        for folder in (
            full,
            unquantised(full, Path(scratch, "unquantised")),
            arguments.results / "model-fast",
        ):
            model = duanwen.load(folder)
            for path in arguments.files:
                scores = score_predictor(model.predict, Source(path=str(path)))
                print(
                    f"{folder.name} {path.stem}: macro {scores.macro_f1:.4f} micro {scores.micro.f1:.4f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
