"""Fetch an encoder, cut it at a layer, and write a folder that needs no network."""

import tempfile
from pathlib import Path

import msgspec
import onnx
import torch
from tokenizers import Tokenizer, normalizers

from duanwen.compute.devices import export_onnx
from duanwen.encoder.pieces import EncoderInfo
from duanwen.encoder.pretrained import load_pretrained
from duanwen.encoder.quantize import quantize
from duanwen.encoder.settings import EncoderSettings
from duanwen.files import StrPath, atomic_folder


def prepare_encoder(settings: EncoderSettings, folder: StrPath) -> None:
    model, pretrained = load_pretrained(settings)
    tokenizer: Tokenizer = pretrained.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    if pretrained.unk_token_id in tokenizer.encode("Ab Éb", add_special_tokens=False).ids:
        # bert-base-chinese has neither capitals nor accents, and does not remove them by itself.
        steps = [normalizers.NFD(), normalizers.StripAccents(), normalizers.Lowercase()]
        tokenizer.normalizer = normalizers.Sequence([*steps, *filter(None, [tokenizer.normalizer])])
    sample = tokenizer.encode("a")
    first, last = sample.sequence_ids.index(0), len(sample.ids) - sample.sequence_ids[::-1].index(0)
    # RoBERTa models keep two of their positions for padding.
    limit = min(settings.max_length, getattr(model.config, "max_position_embeddings", 512) - 2)
    info = EncoderInfo(
        name=Path(settings.name).name if Path(settings.name).is_dir() else settings.name,
        layer=model.config.num_hidden_layers,
        dimension=model.config.hidden_size,
        quantized=settings.quantize,
        window=limit - (len(sample.ids) - last + first),
        prefix=sample.ids[:first],
        suffix=sample.ids[last:],
        key=settings.key,
    )
    with atomic_folder(folder) as scratch:
        (scratch / "encoder.json").write_bytes(msgspec.json.encode(info))
        tokenizer.save(str(scratch / "tokenizer.json"))
        if settings.quantize:
            _export(model, torch.tensor([sample.ids * 2] * 2), scratch / "encoder.onnx")
        else:
            model.save_pretrained(scratch)


class _LastStates(torch.nn.Module):
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.model(input_ids=ids).last_hidden_state


def _export(model: torch.nn.Module, ids: torch.Tensor, path: Path) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        export_onnx(_LastStates(model), {"ids": ids}, Path(folder, "float.onnx"))
        graph = onnx.load(Path(folder, "float.onnx"))
    quantize(graph)
    onnx.save(graph, path)
