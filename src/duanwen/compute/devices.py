"""What all PyTorch code shares: the device, mixed precision and export."""

import warnings
from pathlib import Path

import torch


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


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
