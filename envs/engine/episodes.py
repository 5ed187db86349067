"""What a batch keeps beside each game: who plays it, and what the learner's latest step gave."""

from enum import IntEnum

import numpy as np

from mazemage.envs.engine.rng import Rng
from mazemage.envs.engine.rows import Float32, Int8, Int16, Int32, Ints, Row, array_of
from mazemage.envs.engine.state import MAX_COUNTERS, MAX_SEATS

MAX_AGENTS = 128
CALLER = -1
"""In `seat_agents`, a seat that the batch's caller plays."""
RANDOM_SEAT = -1
"""The learner's seat is drawn for each episode."""
NO_LEARNER = -2


class EpisodeInfo(Row):
    """One slot of a batch."""

    seed: int
    next_seed: int
    rng: Rng  # for the learner's seat, and for replacing illegal actions
    score: float  # the learner's score when its latest reward was computed
    seat_agents: Ints = array_of(np.int16, MAX_SEATS)  # by seat: an agent's index, or CALLER
    opponents: Ints = array_of(np.int16, MAX_SEATS - 1)  # who fills the other seats next time
    seat: Int8  # the learner's
    ended: bool  # the outcome has been reported, so a reset is due
    just_reset: bool  # this step only reset the game, so its reward is 0


class StepResult(Row):
    """What one step gave a learner."""

    reward: Float32
    terminated: bool
    truncated: bool
    illegal: bool
    seat: Int8
    outcome: Float32
    turns: Int32  # the learner's own, so far
    opponent: Int16  # the agent in the seat after the learner's
    counters: Ints = array_of(np.int32, MAX_COUNTERS)  # the learner's, in the last episode to end


class StepPhase(IntEnum):
    """The parts of a learner's step, as bits. Python opponents act between two phases."""

    ACT = 1
    REWARD = 2
    AUTORESET = 4
    OBSERVE = 8
