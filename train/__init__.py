"""From a config to a trained bot."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mazemage.train.run import train

__all__ = ["train"]


def __getattr__(name: str) -> Any:
    if name == "train":
        from mazemage.train.run import train

        return train
    raise AttributeError(f"module 'mazemage.train' has no attribute {name!r}")
