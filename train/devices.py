"""Where the network learns, and in what precision."""

import torch

from mazemage.agents.neural.encoders import CPU_FLAGS
from mazemage.agents.neural.networks import Network
from mazemage.common.errors import InputError
from mazemage.train.config import Config

_BFLOAT16_INSTRUCTIONS = ("avx512_bf16", "amx_tile")
_WORTH_CONVERTING = 10_000_000
"""Multiply-adds in the heads for one batch. For fewer, converting takes the gain."""


def device_of(config: Config) -> str:
    """Give the config's device, if torch can use it. `auto` means what it does in SB3."""
    if config.device == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    try:
        torch.zeros(1, device=config.device)
    except (RuntimeError, AssertionError, ImportError):
        raise InputError(f'torch cannot use "{config.device}" here. Set device=cpu.') from None
    return config.device


def uses_bfloat16(config: Config, network: Network) -> bool:
    """Decide the precision. Where bfloat16 is only emulated, it is far slower than float32."""
    if config.precision != "auto":
        return config.precision == "bfloat16"
    smaller_batch = min(config.envs, config.settings.batch_size)
    is_large = smaller_batch * network.head_weights >= _WORTH_CONVERTING
    has_instructions = any(map(CPU_FLAGS.get, _BFLOAT16_INSTRUCTIONS))
    return is_large and device_of(config) == "cpu" and has_instructions
