"""From `trainer.gpus` to Lightning's devices and precision."""

from typing import Any, Literal

import torch

from tweetclf.errors import UserError
from tweetclf.ranges import Whole

Gpus = Whole | Literal["auto"]


def choose_hardware(gpus: Gpus, cpu_bf16: bool) -> dict[str, Any]:
    """`cpu_bf16` says that the model is large enough to gain from bf16 on a CPU."""
    cuda = torch.cuda.device_count() if torch.cuda.is_available() else 0
    available = cuda or int(torch.backends.mps.is_available())
    wanted = min(available, 1) if gpus == "auto" else gpus
    if wanted > available:
        raise UserError(
            f"trainer.gpus={wanted}, but torch {torch.__version__} finds {available} GPU(s). "
            f"Set trainer.gpus={available}, or leave it out."
        )
    if not wanted:
        cpu = torch.cpu.get_capabilities()
        bf16 = cpu_bf16 and (cpu.get("avx512_bf16") or cpu.get("amx_bf16"))
        accelerator, precision = "cpu", "bf16-mixed" if bf16 else "32-true"
    elif cuda:
        bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
        accelerator, precision = "cuda", "bf16-mixed" if bf16 else "16-mixed"
    else:
        bf16 = torch.backends.mps.is_macos_or_newer(14, 0)
        accelerator, precision = "mps", "bf16-mixed" if bf16 else "16-mixed"
    return {"accelerator": accelerator, "devices": max(wanted, 1), "precision": precision}
