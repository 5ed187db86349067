"""One game as a PettingZoo environment."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, known_name
from mazemage.common.locks import locked
from mazemage.envs.adapters import common
from mazemage.envs.adapters.arguments import check_reset_options
from mazemage.envs.core.game import View
from mazemage.envs.core.game_config import GameConfig
from mazemage.envs.core.multi_agent import MultiAgentBatch
from mazemage.envs.core.snapshots import NOT_A_SNAPSHOT, Snapshot
from mazemage.envs.core.spec import DEFAULT_OBSERVATION, REVEALED_OBSERVATION
from mazemage.envs.core.views import Views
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

    step: Callable[[], tuple[list[float] | None, bool]]
    observe: Callable[[int], Array]
    actions: memoryview
    player: memoryview
    legal: memoryview
    ended: memoryview


@lru_cache(maxsize=4096)
def _mask(legal: int, actions: int) -> Array:
    return (legal >> np.arange(actions) & 1).astype(np.int8)


class GameAECEnv(AECEnv):  # type: ignore[misc]
    """A PettingZoo env. Agent `player_0` is seat 0, and all agents stay until the game ends."""

    metadata = common.METADATA | {"is_parallelizable": False}

    def __init__(
        self,
        game_config: GameConfig,
        *,
        observation: str = DEFAULT_OBSERVATION,
        reward: str = "outcome",
        on_illegal: str = "random",
        render_mode: str | None = None,
        reveal: bool = False,
    ) -> None:
        super().__init__()
        version = game_ids()[game_config.spec.name].rpartition("-")[2]
        self.metadata = self.metadata | {"name": f"{game_config.spec.name}_{version}"}
        self._games = MultiAgentBatch(game_config, 1, observation, reward)
        self._raises = common.raises_on_illegal(on_illegal)
        self.render_mode, self._reveal = common.checked_render_mode(render_mode), reveal
        self._seats = {f"player_{seat}": seat for seat in range(game_config.players)}
        self.possible_agents = list(self._seats)
        self.action_spaces = {agent: common.action_space(game_config) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=common.observation_space(game_config, observation),
                action_mask=spaces.Box(0, 1, (len(game_config.spec.actions),), np.int8),
            )
            for agent in self._seats
        }
        if REVEALED_OBSERVATION in game_config.spec.observations:
            self.state_space = common.observation_space(game_config, REVEALED_OBSERVATION)
        self.agents: list[str] = []
        self._started = self._seeded = False
        self._lock = self._games.lock
        self._action, self._action_count = np.zeros(1, np.int64), len(game_config.spec.actions)

    @cached_property
    def _bound(self) -> _Bound:
        games = self._games
        arrays = self._action, games.public["player"], games.public["legal"], games.ended
        views = (array.data for array in arrays)
        return _Bound(games.stepper(self._action), games.observer(), *views)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_bound"}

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
        self._games.reset(common.seeds_for(self._games, seed, seeded=self._seeded))
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._started = self._seeded = True
        self._select_agent()

    def _select_agent(self) -> None:
        self.agent_selection = self.possible_agents[self._bound.player[0]]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Array]:
        """Give an agent's observation. Its mask is empty unless it is to move."""
        with self._lock:  # not `@locked`, here and in `step`: its extra call shows
            if not self._started:
                common.require_reset(started=False)
            if agent not in self._seats:
                agent = known_name(agent, self._seats, "agent")
            bound = self._bound
            to_move = agent == self.agent_selection and not bound.ended[0]
            # A game that is over before its first step still takes one, with action 0.
            mask = _mask(bound.legal[0] or 1 if to_move else 0, self._action_count)
            return {"observation": bound.observe(self._seats[agent]), "action_mask": mask.copy()}

    @locked
    def state(self) -> Array:
        """Give the `revealed` observation, hidden walls included, for the seat that is to move."""
        games = self._games
        if not hasattr(self, "state_space"):
            name = games.game_config.spec.name
            raise NotImplementedError(f'{name} has no "{REVEALED_OBSERVATION}" observation.')
        common.require_reset(self._started)
        views = Views(games.game_config, games.public, hidden=games.hidden)
        state: Array = views.observe(REVEALED_OBSERVATION)[0]
        return state

    def step(self, action: Any) -> None:
        """Play the selected agent's action. Once the game has ended, each agent steps with None."""
        with self._lock:
            if not (self._started and self.agents):
                common.require_reset(started=False)
            agent, bound = self.agent_selection, self._bound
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
            rewards, illegal = bound.step()
            self._started = True
            self.infos[agent] = {"illegal_action": illegal}
            self._cumulative_rewards[agent] = 0.0
            if rewards is None:
                self.rewards = dict.fromkeys(self.agents, 0.0)
            else:
                self.rewards = dict(zip(self.agents, rewards, strict=True))
                self._accumulate_rewards()
            if bound.ended[0]:
                self._end()
            self._select_agent()

    def _end(self) -> None:
        terminated = self._games.terminated()[0].tolist()
        outcomes = self._games.views.totals()[0].tolist()
        for agent, seat in self._seats.items():
            self.terminations[agent] = terminated[seat]
            self.truncations[agent] = not terminated[seat]
            self.infos[agent] = self.infos[agent] | {"outcome": outcomes[seat]}

    @locked
    def view(self) -> View:
        """Give a copy of the public state."""
        common.require_reset(self._started)
        return common.view_of(self._games, 0)

    @locked
    def snapshot(self) -> AECSnapshot:
        """Copy the whole state, with hidden walls and coming rolls."""
        common.require_reset(self._started)
        records = {name: getattr(self, name) for name in _AGENT_RECORDS}
        return AECSnapshot(self._games.snapshot(), deepcopy(records))

    @locked
    def restore(self, snapshot: AECSnapshot) -> None:
        """Load a snapshot."""
        if not isinstance(snapshot, AECSnapshot):
            raise InputError(NOT_A_SNAPSHOT)
        self._games.restore(snapshot._games)
        self.__dict__.update(deepcopy(snapshot._agent_records), _started=True, _seeded=True)

    @locked
    def render(self) -> Any:
        """Render the game in `render_mode`."""
        common.require_reset(self._started)
        return common.render(self._games, 0, self.render_mode, reveal=self._reveal)

    def close(self) -> None:
        """Do nothing: a game holds no resource."""
