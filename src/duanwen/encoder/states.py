"""Run a prepared encoder: one state for each unit."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from duanwen.compute.batches import equal_length_batches
from duanwen.compute.runtime import open_session, thread_count
from duanwen.encoder.pieces import Splitter, Window
from duanwen.files import StrPath
from duanwen.text.units import Text, write_unit_rows


class Encoder:
    def __init__(self, folder: StrPath) -> None:
        self._splitter = Splitter(Path(folder))
        self.info = self._splitter.info
        self._run = _integer_runner(Path(folder)) if self.info.quantized else _float_runner(Path(folder))
        # Small batches stay in a CPU's cache. Two at once fill the gaps between parallel operators.
        self._batch_pieces, self._workers = (
            (256, min(2, thread_count())) if self.info.quantized else (4096, 1)
        )

    def encode(self, texts: Sequence[Text]) -> np.ndarray:
        """A float16 row for each unit of the texts, in order. See `unit_offsets`."""
        windows = self._splitter.windows(texts)
        states = np.empty((sum(map(len, texts)), self.info.dimension), np.float16)

        def fill(positions: list[int]) -> None:
            batch = [windows[position] for position in positions]
            for window, row in zip(batch, self._run(batch), strict=True):
                states[window.first_unit : window.first_unit + len(window.positions)] = row[window.positions]

        batches = list(equal_length_batches((len(window.ids) for window in windows), self._batch_pieces))
        if len(batches) == 1:
            fill(batches[0])
        else:
            with ThreadPoolExecutor(self._workers) as pool:
                list(pool.map(fill, batches))
        return states

    def store(self, strings: Sequence[str], path: StrPath, checkpoint: Path | None = None) -> None:
        """Write the states as a `.npy` file, for `map_array`."""
        texts = list(map(Text, strings))
        self._splitter.check_vocabulary(texts)
        write_unit_rows(texts, lambda part: self.encode(texts[part]), path, checkpoint)


def open_encoders(folders: Mapping[str, StrPath]) -> Callable[[str], Encoder]:
    """Opens each encoder by its key, once, when it is first asked for."""
    return cache(lambda key: Encoder(folders[key]))


def _integer_runner(folder: Path) -> Callable[[Sequence[Window]], np.ndarray]:
    session = open_session(folder / "encoder.onnx", threads=thread_count())
    return lambda batch: session.run(None, {"ids": np.array([window.ids for window in batch])})[0]


def _float_runner(folder: Path) -> Callable[[Sequence[Window]], np.ndarray]:
    import torch

    from duanwen.compute.devices import best_device, mixed_precision
    from duanwen.encoder.network import EncoderNetwork

    device = best_device(for_encoder=True)
    network = EncoderNetwork(folder).to(device).eval()

    def run(batch: Sequence[Window]) -> np.ndarray:
        with torch.inference_mode(), mixed_precision(device):
            return network.pieces(batch).float().cpu().numpy()

    return run
