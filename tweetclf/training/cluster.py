"""This process's place among those that train one model together."""

import os


def launched_outside() -> bool:
    """Whether torchrun or srun has started one process for each device."""
    in_step = "SLURM_STEP_ID" in os.environ and int(os.environ.get("SLURM_NTASKS", 1)) > 1
    return "TORCHELASTIC_RUN_ID" in os.environ or in_step


def is_leader() -> bool:
    """The one process that writes the run. The others only train."""
    if launched_outside():
        return int(os.environ.get("RANK") or os.environ["SLURM_PROCID"]) == 0
    return int(os.environ.get("NODE_RANK", 0)) == 0
