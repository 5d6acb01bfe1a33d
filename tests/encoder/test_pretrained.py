"""Folders as they are published, and as they are broken."""

import json

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from duanwen import DuanwenError
from duanwen.encoder.pieces import Splitter
from duanwen.encoder.prepare import prepare_encoder
from duanwen.encoder.settings import EncoderSettings
from duanwen.encoder.states import Encoder
from duanwen.text.units import Text

CHARACTERS = "我在北京上海的歌"
PIECES = ["[PAD]", "[unused1]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *CHARACTERS, *"abcdefgh"]
SIZES = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 3}
IDS = {"pad_token_id": 0, "bos_token_id": 3, "eos_token_id": 4, "cls_token_id": 3, "sep_token_id": 4}


def publish(folder, kind, **stated):
    """A model for masked words, with `vocab.txt` as its only tokenizer file. Returns its encoder."""
    extra = {"local_attention": 8} if kind == "modernbert" else {}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(PIECES), max_position_embeddings=66, **SIZES, **IDS, **extra
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForMaskedLM.from_config(config).eval()
    for weights in model.parameters():
        if weights.dim() == 2:
            weights.data.normal_(std=0.1)  # so that each layer and each neighbour counts
    model.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(PIECES) + "\n", "utf-8")
    restate(folder, **stated)
    return model.base_model


def restate(folder, **values):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | values))


@pytest.mark.parametrize("quantize", [True, False])
@pytest.mark.parametrize(
    ("kind", "stated"),
    [("roberta", "roberta"), ("bert", "roberta"), ("albert", "albert"), ("modernbert", "modernbert")],
)
def test_a_published_model_gives_the_states_of_its_layer(tmp_path, kind, stated, quantize):
    model = publish(tmp_path / "model", kind, model_type=stated)
    prepare_encoder(
        EncoderSettings(name=str(tmp_path / "model"), layer=2, quantize=quantize), tmp_path / "out"
    )
    for raw in ("北京", CHARACTERS * 6):
        ids = torch.tensor([[PIECES.index(piece) for piece in ("[CLS]", *raw, "[SEP]")]])
        with torch.no_grad():
            states = model(ids, output_hidden_states=True).hidden_states[2]
            expected = getattr(model, "final_norm", torch.nn.Identity())(states)[0, 1:-1].numpy()
        found = Encoder(tmp_path / "out").encode([Text(raw)])
        assert np.abs(found - expected).max() < (0.1 if quantize else 0.005)


def write_vocabulary(pieces):
    return lambda folder: (folder / "vocab.txt").write_text("\n".join(pieces), "utf-8")


def change_weights(change):
    return lambda folder: save_file(
        change(load_file(folder / "model.safetensors")), folder / "model.safetensors"
    )


DAMAGE = {
    "no tokenizer": (lambda folder: (folder / "vocab.txt").unlink(), "tokenizer .* missing or wrong"),
    "empty vocabulary": (write_vocabulary([]), "tokenizer .* missing or wrong"),
    "larger vocabulary": (write_vocabulary([*PIECES, "x"]), "23 pieces, and the model has embeddings for 22"),
    "smaller vocabulary": (write_vocabulary(PIECES[:10]), "10 pieces, and the model has embeddings for 22"),
    "other names": (change_weights(lambda all: {f"net.{k}": v for k, v in all.items()}), "would be random"),
    "a layer less": (
        change_weights(lambda all: {k: v for k, v in all.items() if ".layer.1." not in k}),
        r"such as encoder\.layer\.1\.",
    ),
    "other shapes": (lambda folder: restate(folder, intermediate_size=64), "would be random"),
    "cut weights": (lambda folder: (folder / "model.safetensors").write_bytes(b"version"), "Cannot load"),
}


@pytest.mark.parametrize("kind", ["bert", "roberta"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_broken_folder_is_refused(tmp_path, kind, damage):
    publish(tmp_path / "model", kind)
    spoil, message = DAMAGE[damage]
    spoil(tmp_path / "model")
    with pytest.raises(DuanwenError, match=message):
        prepare_encoder(EncoderSettings(name=str(tmp_path / "model")), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_encoder_is_judged_by_the_text_that_it_is_to_read(tmp_path, caplog):
    publish(tmp_path / "model", "bert")
    write_vocabulary([*PIECES[:6], *"abcdefghijklmnop"])(tmp_path / "model")
    prepare_encoder(EncoderSettings(name=str(tmp_path / "model"), quantize=False), tmp_path / "out")
    encoder = Encoder(tmp_path / "out")
    encoder.store(["a", "", "E"], tmp_path / "english.npy")
    assert "does not know" not in caplog.text
    Splitter(tmp_path / "out").check_vocabulary([Text(raw) for raw in "ab的歌"])
    assert "does not know 50%" in caplog.text
    with pytest.raises(DuanwenError, match="does not know 80% of the pieces"):
        encoder.store(["我在北京 a"], tmp_path / "chinese.npy")
