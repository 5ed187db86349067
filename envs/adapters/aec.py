"""One game as a PettingZoo environment."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, known_name
from mazemage.common.locks import locked
from mazemage.envs.adapters import common
from mazemage.envs.adapters.arguments import EnvArguments, check_reset_options
from mazemage.envs.core.multi_agent import MultiAgentBatch
from mazemage.envs.core.spec import REVEALED_OBSERVATION
from mazemage.envs.core.views import Views
from mazemage.envs.engine.batch import NOT_A_SNAPSHOT, Snapshot
from mazemage.envs.ids import game_ids

# What PettingZoo documents for a subclass to keep up to date.
_AGENT_RECORDS = (
    *("agents", "agent_selection", "rewards", "_cumulative_rewards"),
    *("terminations", "truncations", "infos"),
)


@dataclass(frozen=True)
class AECSnapshot:
    """A copy of the game and of the agents' rewards and flags, for `GameAECEnv.restore`."""

    _games: Snapshot
    _agent_records: dict[str, Any]


class _Bound(NamedTuple):
    """All that a step needs, looked up once: most of its time is Python's own overhead."""

    play: Callable[[], None]
    write_observation: Callable[[], None]
    copy_observation: Callable[[], Array]
    actions: memoryview
    illegal: memoryview
    observed_seat: memoryview
    player: memoryview
    legal: memoryview
    ended: memoryview


@lru_cache(maxsize=4096)
def _mask(legal: int, actions: int) -> Array:
    return (legal >> np.arange(actions) & 1).astype(np.int8)


class GameAECEnv(common.Adapter, AECEnv):  # type: ignore[misc]
    """A PettingZoo env. Agent `player_0` is seat 0, and all agents stay until the game ends."""

    metadata = common.METADATA | {"is_parallelizable": False}
    _games: MultiAgentBatch

    def __init__(self, arguments: EnvArguments) -> None:
        super().__init__(arguments.multi_agent_batch(), arguments)
        game_config = arguments.game_config
        version = game_ids()[game_config.spec.name].rpartition("-")[2]
        self.metadata = self.metadata | {"name": f"{game_config.spec.name}_{version}"}
        self._seats = {f"player_{seat}": seat for seat in range(game_config.players)}
        self.possible_agents = list(self._seats)
        self.action_spaces = {agent: common.action_space(game_config) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=common.observation_space(game_config, arguments.observation),
                action_mask=spaces.Box(0, 1, (len(game_config.spec.actions),), np.int8),
            )
            for agent in self._seats
        }
        if REVEALED_OBSERVATION in game_config.spec.observations:
            self.state_space = common.observation_space(game_config, REVEALED_OBSERVATION)
        self.agents: list[str] = []
        self._action, self._action_count = np.zeros(1, np.int64), len(game_config.spec.actions)

    def _bind(self) -> _Bound:
        games, illegal, seat = self._games, np.zeros(1, np.bool_), np.zeros(1, np.int64)
        observation = np.empty((1, games.width), np.float32)
        arrays = self._action, illegal, seat, games.public["player"], games.public["legal"]
        self._bound = bound = _Bound(
            games.bind_play(self._action, illegal),
            games.bind_observe(seat, observation),
            observation.reshape(games.shape).copy,
            *(array.data for array in (*arrays, games.ended)),
        )
        return bound

    def observation_space(self, agent: str) -> spaces.Dict:
        """Give an agent's observation space."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        """Give an agent's action space."""
        return self.action_spaces[agent]

    @locked
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game. A seed gives the same game as it does in `new_game`."""
        check_reset_options(self._games.game_config.spec.name, options)
        self._games.reset(self._seeds(seed))
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._games.public["player"][0]]
        self._finish_call()

    def observe(self, agent: str) -> dict[str, Array]:
        """Give an agent's observation. Its mask is empty unless it is to move."""
        with self._lock:  # not `@locked`, here and in `step`: its extra call shows
            if not self._started:
                raise ResetNeeded(common.NO_GAME)
            if agent not in self._seats:
                agent = known_name(agent, self._seats, "agent")
            bound = self._bound or self._bind()
            to_move = agent == self.agent_selection and not bound.ended[0]
            # A game that is over before its first step still takes one, with action 0.
            mask = _mask(bound.legal[0] or 1 if to_move else 0, self._action_count)
            if self._games.revealed:
                observation = self._games.observe(self._seats[agent])[0]
            else:
                bound.observed_seat[0] = self._seats[agent]
                bound.write_observation()
                observation = bound.copy_observation()
            return {"observation": observation, "action_mask": mask.copy()}

    @locked
    def state(self) -> Array:
        """Give the `revealed` observation, hidden walls included, for the seat that is to move."""
        games = self._games
        if not hasattr(self, "state_space"):
            name = games.game_config.spec.name
            raise NotImplementedError(f'{name} has no "{REVEALED_OBSERVATION}" observation.')
        self._require_reset()
        views = Views(games.game_config, games.public, hidden=games.hidden)
        state: Array = views.observe(REVEALED_OBSERVATION)[0]
        return state

    def step(self, action: Any) -> None:
        """Play the selected agent's action. Once the game has ended, each agent steps with None."""
        with self._lock:
            if not (self._started and self.agents):
                raise ResetNeeded(common.NO_GAME)
            agent, bound = self.agent_selection, self._bound or self._bind()
            if self.terminations[agent] or self.truncations[agent]:
                self._was_dead_step(action)
                return
            if type(action) in common.PLAIN_INTEGERS and -1 < action < 64:
                bound.actions[0] = action
            else:
                self._action[:] = common.action_array(action, 1)
            if self._raises:
                common.refuse_illegal(self._games, self._action)
            # If a reward function raises, the game has moved on and the agents' records have not.
            self._started = False
            if self._games.reward == "outcome":
                bound.play()
                rewards = None if bound.legal[0] else self._games.rewards_since(0, shaped=False)
            else:
                rewards, illegal = self._games.step(self._action)
                bound.illegal[0] = bool(illegal[0])
            self.infos[agent] = {"illegal_action": bound.illegal[0]}
            self._cumulative_rewards[agent] = 0.0
            if rewards is None:
                self.rewards = dict.fromkeys(self.agents, 0.0)
            else:
                self.rewards = dict(zip(self.agents, rewards[0].tolist(), strict=True))
                self._accumulate_rewards()
            if bound.ended[0]:
                self._end()
            self.agent_selection = self.possible_agents[bound.player[0]]
            self._finish_call()

    def _end(self) -> None:
        terminated = self._games.terminated()[0].tolist()
        outcomes = self._games.views.totals()[0].tolist()
        for agent, seat in self._seats.items():
            self.terminations[agent] = terminated[seat]
            self.truncations[agent] = not terminated[seat]
            self.infos[agent] = self.infos[agent] | {"outcome": outcomes[seat]}

    @locked
    def snapshot(self) -> AECSnapshot:
        """Copy the whole state, with hidden walls and coming rolls."""
        self._require_reset()
        records = {name: getattr(self, name) for name in _AGENT_RECORDS}
        return AECSnapshot(self._games.snapshot(), deepcopy(records))

    @locked
    def restore(self, snapshot: AECSnapshot) -> None:
        """Load a snapshot."""
        if not isinstance(snapshot, AECSnapshot):
            raise InputError(NOT_A_SNAPSHOT)
        self._games.restore(snapshot._games)
        self.__dict__.update(deepcopy(snapshot._agent_records), _started=True, _seeded=True)

    def close(self) -> None:
        """Do nothing: a game holds no resource."""
