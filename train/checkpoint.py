"""A run's whole state, to and from a file. Renaming one of its keys takes a migration."""

from pathlib import Path

from mazemage.agents.neural import BEST, LAST
from mazemage.agents.neural.bot import Bot, Manifest, load_weights, weights_of
from mazemage.agents.neural.nested_state import from_arrays, to_arrays
from mazemage.agents.neural.tensor_files import read_tensors, write_tensors
from mazemage.common import migrations
from mazemage.common.arrays import Array
from mazemage.common.errors import InputError
from mazemage.common.io.documents import Source
from mazemage.train.folder import CHECKPOINT, write_curve
from mazemage.train.identity import check_unchanged
from mazemage.train.runner import Runner

_ALGORITHM = "algorithm"


def algorithm_arrays(runner: Runner) -> dict[str, Array]:
    """Give the algorithm's own state, or refuse what a checkpoint would lose."""
    state = runner.algorithm.state_dict()
    for name in state.keys() - runner.first_state:
        if hasattr(state[name], "state_dict"):
            cause = (
                f'"algorithm.{name}" was made after __init__, so a resumed run could not load it.'
            )
            raise InputError(f"{cause} Make it there.")
    return to_arrays(state, _ALGORITHM)


def save_run(runner: Runner, folder: Path, bot: Bot, is_best: bool) -> None:
    """Write the checkpoint last: if the run is killed first, it makes the other files again."""
    tensors = weights_of(runner.network) | runner.collector.state() | algorithm_arrays(runner)
    for number, snapshot in enumerate(runner.opponents.snapshots):
        tensors |= weights_of(snapshot.network, f"league.{number}.")
    generator = dict(runner.collector.rng.bit_generator.state)
    training = {
        "seconds": runner.seconds,
        "curve": runner.curve,
        "opponents": runner.opponents.state(),
        # As text, since JSON readers need not keep 128-bit numbers.
        "generator": generator | {"state": {k: hex(v) for k, v in generator["state"].items()}},
    }
    for name in (BEST, LAST) if is_best else (LAST,):
        bot.save(folder / name)
    write_curve(folder, runner.curve)
    write_tensors(
        folder / CHECKPOINT, runner.manifest(steps=runner.steps, training=training), tensors
    )


def load_checkpoint(runner: Runner, path: Path, *, assume_unchanged: bool) -> None:
    """Put a runner in the state of a checkpoint that was made with the same config."""
    data, tensors = read_tensors(path)
    manifest, collector = Manifest.check(data, Source(str(path))), runner.collector
    runner.config.check_continues(manifest.config, path)
    if not assume_unchanged:
        check_unchanged(manifest.digests, runner.ancestry["digests"], path.parent)
    load_weights(runner.network, tensors, path)
    for number, snapshot in enumerate(runner.opponents.snapshots):
        load_weights(snapshot.network, tensors, path, f"league.{number}.")
    try:
        training = manifest.training or {}
        runner.seconds, runner.curve = float(training["seconds"]), list(training["curve"])
        training, tensors = migrations.upgrade_checkpoint(training, tensors, collector.state())
        runner.opponents.restore(training["opponents"])
        words = {key: int(text, 16) for key, text in training["generator"]["state"].items()}
        collector.rng.bit_generator.state = training["generator"] | {"state": words}
        collector.restore(tensors)
        state = from_arrays(tensors, _ALGORITHM, runner.algorithm.state_dict(), collector.device)
        runner.algorithm.load_state_dict(state)
    except (AttributeError, KeyError, TypeError, ValueError, RuntimeError) as error:
        cause = f"not a whole checkpoint of this run ({error})."
        raise InputError(f"{path}: {cause} Put the right file back, or start anew.") from None
    digests = runner.ancestry["digests"] | manifest.digests
    if (planned := manifest.config["steps"]) != runner.config.steps:
        # Its schedules differ from those of a run that was planned at this length.
        digests[f"the steps planned until step {manifest.steps}"] = f"{manifest.steps}/{planned}"
    runner.ancestry = manifest.model_dump(include=set(runner.ancestry)) | {"digests": digests}
    collector.steps = manifest.steps
