"""The encoder in PyTorch: for fine-tuning, for CUDA, and as the source of the 8-bit copy."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import torch
import transformers

from duanwen.encoder.pieces import Splitter, Window
from duanwen.text.units import Text


def quiet_transformers() -> None:
    """Cutting layers off is deliberate, so the report of unused weights is noise."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()


class EncoderNetwork(torch.nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        quiet_transformers()
        self._folder = folder
        self._splitter = Splitter(folder)
        self.model = transformers.AutoModel.from_pretrained(folder, use_safetensors=True)

    def forward(self, texts: Sequence[Text]) -> torch.Tensor:
        """A row for each unit of the texts."""
        windows = self._splitter.windows(texts)
        states = self.pieces(windows)
        return torch.cat([row[window.positions] for row, window in zip(states, windows, strict=True)])

    def pieces(self, windows: Sequence[Window]) -> torch.Tensor:
        rows = [torch.tensor(window.ids) for window in windows]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
        mask = torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
        device = self.model.device
        return self.model(input_ids=ids.to(device), attention_mask=mask.long().to(device)).last_hidden_state

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        for name in ("encoder.json", "tokenizer.json"):
            shutil.copyfile(self._folder / name, folder / name)
