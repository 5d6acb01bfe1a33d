"""What all PyTorch code shares: the device, mixed precision and export."""

import warnings
from pathlib import Path

import torch


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """16-bit arithmetic on CUDA, and nothing on a CPU."""
    return torch.autocast("cuda", dtype=torch.float16, enabled=device.type == "cuda")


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
