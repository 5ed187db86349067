"""What long work shows beside its results, in a command or a Python call."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def notify(notice: str) -> None:
    """Print a notice on standard error, apart from the results."""
    print(notice, file=sys.stderr)


@contextmanager
def progress_bar(
    total: int, done: int = 0, doing: str = "Playing"
) -> Iterator[Callable[..., None]]:
    """Show on a terminal how much is left. Yield `advance(count, **fields_of_the_task)`."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, force_jupyter=False)
    # Jupyter sets FORCE_COLOR, which rich takes for a terminal, and would keep every frame.
    hidden = not sys.stderr.isatty()
    with Progress(console=console, transient=True, redirect_stdout=False, disable=hidden) as bar:
        task = bar.add_task(doing, total=total, completed=done)
        yield lambda count, **fields: bar.update(task, advance=count, **fields)
