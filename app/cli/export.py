"""Placeholder."""


def command() -> None:
    """Placeholder."""
    raise NotImplementedError
