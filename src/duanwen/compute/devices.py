"""What all PyTorch code shares: the device, threads, mixed precision and export."""

import logging
import sys
import warnings
from functools import cache
from pathlib import Path

import torch

from duanwen.compute import gpus

logger = logging.getLogger(__name__)

_chosen: dict[bool, torch.device] = {}


def best_device(*, for_encoder: bool) -> torch.device:
    """A GPU if PyTorch can use one. A job of the workflow waits for room on it, and no one else does."""
    set_threads(torch.get_num_threads())
    if True not in _chosen and for_encoder not in _chosen:
        device = _chosen[for_encoder] = _choose(whole=for_encoder)
        name = f"{device}, {torch.cuda.get_device_name(device)}" if device.type == "cuda" else "the CPU"
        logger.info("PyTorch runs on %s", name)
    return _chosen[True in _chosen]


def _choose(*, whole: bool) -> torch.device:
    if not torch.cuda.is_available():
        if gpus.is_offered():
            _explain("its CUDA does not start with this driver" if torch.version.cuda else "it has no CUDA")
        return torch.device("cpu")
    if gpus.is_job():
        cards = map(torch.cuda.get_device_properties, range(torch.cuda.device_count()))
        found = [gpus.Gpu(str(card.uuid), card.total_memory) for card in cards]
        torch.cuda.set_device(gpus.take_turn(found, whole=whole))
    device = torch.device("cuda", torch.cuda.current_device())
    try:
        # A build with no kernels for this generation of GPU still calls it available.
        torch.ones(1, device=device).sum().item()
    except RuntimeError as error:
        _explain(str(error).partition("\n")[0])
        return torch.device("cpu")
    return device


@cache
def _explain(reason: str) -> None:
    gpus.warn_once(
        f"There is a GPU, but PyTorch {torch.__version__} cannot use it ({reason}), and runs on the CPU. "
        f"Install the build of torch {torch.__version__.partition('+')[0]} for the CUDA version that "
        "`nvidia-smi` shows: see pytorch.org/get-started. To do without the GPU, set CUDA_VISIBLE_DEVICES "
        "to nothing or, on a cluster, `cluster: {gpus: false}`."
    )


def set_threads(count: int) -> None:
    """One thread on macOS if LightGBM was imported first: see `boosting`."""
    first = next(name for name in list(sys.modules) if name in ("lightgbm", "torch"))
    count = 1 if sys.platform == "darwin" and first == "lightgbm" else count
    if count != torch.get_num_threads():
        torch.set_num_threads(count)


def mixed_precision(device: torch.device, *, training: bool = False) -> torch.autocast:
    """16-bit arithmetic on CUDA and, for training only, on a CPU that has instructions for it."""
    if device.type == "cuda":
        return torch.autocast("cuda", dtype=torch.float16)
    is_native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast("cpu", dtype=torch.bfloat16, enabled=training and is_native)


def export_onnx(network: torch.nn.Module, example: dict[str, torch.Tensor], path: Path) -> None:
    """Export a network whose inputs all begin with a batch axis and a length axis."""
    with warnings.catch_warnings():
        # Tracing is many times faster than the newer exporter, and keeps an LSTM as one operator.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.cpu().eval(),
            tuple(example.values()),
            str(path),
            dynamo=False,
            opset_version=20,
            input_names=list(example),
            output_names=["output"],
            dynamic_axes={name: {0: "batch", 1: "length"} for name in [*example, "output"]},
        )
