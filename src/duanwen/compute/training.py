"""The one training loop: AdamW with warm-up and decay, mixed precision, progress and checkpoints."""

import logging
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch

from duanwen.compute.devices import mixed_precision
from duanwen.compute.progress import Meter
from duanwen.files import atomic

logger = logging.getLogger(__name__)
Batch = TypeVar("Batch")


def fit(
    parts: Sequence[tuple[torch.nn.Module, float]],
    batches: Callable[[random.Random], Sequence[Batch]],
    loss: Callable[[Batch], torch.Tensor],
    *,
    epochs: int,
    seed: int,
    checkpoint: Path | None = None,
) -> None:
    """Train modules, each at its own learning rate, on the device that they are on.

    `batches` deals one epoch. With a `checkpoint`, each epoch is saved there, and a later call resumes
    to the same weights as an unbroken run.
    """
    modules = torch.nn.ModuleList(module for module, _ in parts)
    device = next(modules.parameters()).device
    groups = [{"params": list(module.parameters()), "lr": rate} for module, rate in parts]
    optimiser = torch.optim.AdamW(groups, fused=True)
    scaler = torch.amp.GradScaler(device.type, enabled=device.type == "cuda")
    stateful: dict[str, Any] = {"modules": modules, "optimiser": optimiser, "scaler": scaler}
    done = 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        for name, part in stateful.items():
            part.load_state_dict(saved[name])
        done = saved["epochs"]
        logger.info("Resuming after epoch %d", done)
    modules.train()
    meter, last_loss = Meter(done / epochs), ""
    for epoch in range(done, epochs):
        shuffler = random.Random(f"{seed} {epoch}")
        torch.manual_seed(shuffler.getrandbits(32))
        dealt, total = batches(shuffler), 0.0
        for step, batch in enumerate(dealt):
            progress = (epoch + (step + 0.5) / len(dealt)) / epochs
            for group, (_, rate) in zip(optimiser.param_groups, parts, strict=True):
                group["lr"] = rate * min(progress / 0.03, (1 - progress) / 0.97)
            with mixed_precision(device, training=True):
                value = loss(batch)
            optimiser.zero_grad()
            scaler.scale(value).backward()
            scaler.unscale_(optimiser)
            torch.nn.utils.clip_grad_norm_(modules.parameters(), 5.0, foreach=True)
            scaler.step(optimiser)
            scaler.update()
            total += value.item()
            meter.report(f"epoch {epoch + 1}/{epochs}{last_loss}", (epoch + (step + 1) / len(dealt)) / epochs)
        mean = total / max(len(dealt), 1)
        logger.info("Epoch %d of %d: loss %.4f", epoch + 1, epochs, mean)
        last_loss = f", loss {mean:.3f}"
        if checkpoint:
            with atomic(checkpoint) as scratch:
                torch.save(
                    {"epochs": epoch + 1} | {n: part.state_dict() for n, part in stateful.items()}, scratch
                )
    modules.eval()
