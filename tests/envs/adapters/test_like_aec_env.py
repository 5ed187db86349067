"""Every public member of `AECEnv`, against a small env that is written as PettingZoo teaches."""

import numpy as np
import pytest
from adapters import SHORT, any_legal, mask_of, same
from differential import Probes, public_members, raised, warns
from pettingzoo import AECEnv

import mazemage

OPTIONS = SHORT["labyrinth"] | {"players": 3, "tokens_to_win": 1}
probes = Probes()


class Reference(AECEnv):
    """A `Game` behind the stock base class."""

    def __init__(self, **options):
        self.options = OPTIONS | options
        self.possible_agents = [f"player_{seat}" for seat in range(3)]

    def reset(self, seed=None, options=None):
        self.game = mazemage.new_game("labyrinth", seed, **self.options)
        self.agents = self.possible_agents[:]
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0) for _ in "ab")
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in "ab")
        self.infos = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self.game.player]

    def observe(self, agent):
        seat = self.possible_agents.index(agent)
        mask = mask_of(self.game) * (seat == self.game.player)
        return {"observation": self.game.observe(seat), "action_mask": mask}

    def step(self, action):
        agent, game = self.agent_selection, self.game
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        game.play(action)
        self._cumulative_rewards[agent] = 0
        self.infos[agent] = {"illegal_action": False}
        for seat, each in enumerate(self.agents if game.over else ()):
            self.rewards[each] = 1 if seat in game.winners else -0.5 * bool(game.winners)
            self.terminations[each], self.truncations[each] = bool(game.winners), not game.winners
            self.infos[each] = self.infos[each] | {"outcome": self.rewards[each]}
        self._accumulate_rewards()
        self.agent_selection = self.possible_agents[game.player]


def ours(**keywords):
    return mazemage.aec_env("labyrinth", **OPTIONS | keywords)


@probes.compares(
    "reset reset(seed) step step(action) observe observe(agent) last last(observe) agent_iter "
    "agents agent_selection num_agents rewards terminations truncations infos"
)
def playing(make):
    results, rng = [], np.random.default_rng(0)
    for env in (make(), make(max_turns=4)):
        env.reset(seed=3)
        for agent in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            records = env.rewards, env.terminations, env.truncations, env.infos
            results += [agent, env.agents[:], env.num_agents, [dict(each) for each in records]]
            results += [env.last(), env.last(False), [*map(env.observe, env.possible_agents)]]
            if terminated or truncated:
                results.append(raised(env.step, 0))
            env.step(
                None if terminated or truncated else any_legal(observation["action_mask"], rng)
            )
    return results


@probes.compares("agent_iter(max_iter) possible_agents max_num_agents unwrapped close")
def the_rest(make):
    env = make()
    env.metadata = {"name": "any"}
    env.reset(seed=0)
    agents = list(env.agent_iter(2)), env.possible_agents, env.max_num_agents
    return agents, env.unwrapped is env, env.close(), str(env)


@probes.compares("")
def an_ending_that_a_wrapper_declares(make):
    env = make()
    env.reset(seed=0)
    env.truncations = dict.fromkeys(env.agents, True)
    return [(agent, env.step(None)) for agent in env.agent_iter(5)]


@probes.each()
def test_it_behaves_as_the_stock_class_does(probe):
    assert same(probe(ours), probe(Reference))


@probes.covers(
    "observation_space observation_space(agent) observation_spaces "
    "action_space action_space(agent) action_spaces"
)
def test_each_agent_has_spaces_of_its_own():
    env = ours()
    env.reset(seed=0)
    for agent in env.possible_agents:
        assert env.observation_space(agent) is env.observation_spaces[agent]
        assert env.action_space(agent) is env.action_spaces[agent]
        assert env.observe(agent) in env.observation_space(agent)
    assert len({id(space) for space in env.action_spaces.values()}) == 3
    with pytest.raises(KeyError, match="nobody"):
        env.action_space("nobody")


@probes.covers("reset(options)")
def test_reset_options_are_named():
    with pytest.raises(mazemage.InputError, match='"walls" is fixed'):
        ours().reset(options={"walls": 3})
    with pytest.warns(UserWarning, match='no reset option "level"'):
        ours().reset(options={"level": 3})


@probes.covers("render metadata")
def test_it_renders_in_the_mode_that_it_has_now():
    env = ours()
    env.reset(seed=0)
    assert warns(env.render) == (None, True)
    env.render_mode = "ansi"
    assert env.render() == mazemage.new_game("labyrinth", 0, **OPTIONS).render()
    assert (env.metadata["name"], env.metadata["is_parallelizable"]) == ("labyrinth_v0", False)


@probes.covers("state")
def test_it_has_a_state_once_it_is_reset():
    env = ours()
    assert raised(env.state)
    env.reset(seed=0)
    assert env.state() in env.state_space


def test_every_member_is_covered():
    assert public_members(AECEnv) <= probes.members
