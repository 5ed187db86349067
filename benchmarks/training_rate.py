"""How cores.py and precision.py time a trainer."""

import time

from mazemage.agents.neural.parallel import dividing_batches
from mazemage.common.threads import using_threads
from mazemage.configs import config_path
from mazemage.train.config import read_config
from mazemage.train.trainer import Trainer


def make_trainer(name, changes):
    """Make the trainer of a shipped config, as a run with no callback has it."""
    trainer = Trainer(read_config(config_path(name), changes))
    trainer.model.fills_locals = False
    return trainer


def steps_a_second(trainer, threads, least_seconds):
    """Train on whole rollouts for at least so long."""
    with using_threads(threads), dividing_batches(trainer.network):
        steps, start = trainer.steps, time.perf_counter()
        while (seconds := time.perf_counter() - start) < least_seconds:
            trainer.model.learn(1, log_interval=None, reset_num_timesteps=False)
    return (trainer.steps - steps) / seconds
