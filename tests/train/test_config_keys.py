"""Configs as users of SB3 and RL Zoo type them."""

import pytest
from staging import refusal

from mazemage.train.config import read_config


@pytest.fixture
def read(tmp_path):
    def read_lines(lines, overrides=None):
        (tmp_path / "my.yaml").write_text(f"game: labyrinth\n{lines}\n")
        return read_config(tmp_path / "my.yaml", overrides)

    return read_lines


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("gamma: 0.9", "ppo: {gamma: 0.9}"),
        ("ppo.gamma: 0.9", "ppo: {gamma: 0.9}"),
        ("Gamma: 0.9\nPPO: {n_steps: 8}", "ppo: {gamma: 0.9, n_steps: 8}"),
        ("gamma: 0.9\nppo:", "ppo: {gamma: 0.9}"),
        ("n_timesteps: !!float 1e6", "steps: 1000000"),
        ("total_timesteps: 5e5\nn_envs: 8", "steps: 500000\nenvs: 8"),
        ("ppo: {seed: 3, n_envs: 8, lr: 1e-4}", "seed: 3\nenvs: 8\nppo: {learning_rate: 1e-4}"),
        ("players: 3\noptions: {walls: 5}", "options: {players: 3, walls: 5}"),
        ("options.players: 3", "options: {players: 3}"),
        ("opponent: greedy", "opponents: greedy"),
        ("policy: 'MlpPolicy'\nnormalize: false\nuse_sde: False", ""),
        ("policy_kwargs: {net_arch: [8, 4]}", "network: {hidden: [8, 4]}"),
        ("memory: 8\nnetwork.hidden: [4]", "network: {memory: 8, hidden: [4]}"),
        ("n_eval_episodes: 9", "evaluation: {games: 9}"),
        ("league.size: 2", "league: {size: 2}"),
        ("opponents: [planner, greedy, planner]", "opponents: {planner: 2, greedy: 1}"),
        (
            "algorithm: PQN\nlr: 0.1\ngamma: 0.5",
            "algorithm: pqn\npqn: {learning_rate: 0.1, gamma: 0.5}",
        ),
        ("ppo: {}\npqn: {lr: 0.1}", "ppo: {}\npqn: {learning_rate: 0.1}"),
        ("league:", "league: {}"),
        ("League:  # on\nseed: 0", "league: {}"),
        ("league: true", "league: {}"),
        ("league: yes", "league: {}"),
        ("league: off", ""),
        ("league: false", ""),
        ("league: null", ""),
    ],
)
def test_a_key_with_a_plain_meaning_is_read(typed, meant, read):
    assert read(typed) == read(meant)
    assert (read(typed) == read("")) == (not meant)


def test_an_override_takes_the_same_keys_and_replaces_any_spelling(read):
    overrides = {"gamma": 0.5, "steps": 9, "n_envs": 4, "players": 4, "league": False}
    config = read("ppo.gamma: 0.9\nn_timesteps: 5\nEnvs: 2\nplayers: 3\nleague:", overrides)
    assert config == read("ppo: {gamma: 0.5}\nsteps: 9\nenvs: 4\noptions: {players: 4}")


@pytest.mark.parametrize(
    ("last_line", "advice"),
    [
        ("learning_rate: lin_3e-4", 'Write 3e-4. "learning_rate" and "ent_coef" both fall'),
        ("ppo: {learning_rate: lin_3e-4}", '"ppo.anneal_to"'),
        ("clip_range: lin_0.2", "Write 0.2. It stays constant"),
        ("device: gpu", "Choose from: cpu, auto, cuda"),
        ("gamma: 7", '"ppo.gamma": should be less than or equal to 1'),
        ("players: 9", '"players"'),
        ("gama: 0.9", 'Did you mean "ppo.gamma"?'),
        ("n_timestep: 9", 'Did you mean "steps"?'),
        ("playrs: 3", 'Did you mean "options.players"?'),
        ("ppo.gama: 0.9", 'under "ppo". Did you mean "gamma"?'),
        ("ppo: {gamma: 0.8}\ngamma: 0.9", '"gamma" sets "ppo.gamma", which is given twice'),
        ("steps: 9\nn_timesteps: 8", "given twice"),
        ("policy: MlpLstmPolicy", '"network.memory"'),
        ('policy_kwargs: "dict(net_arch=[64])"', "network: {hidden: [64, 64]"),
        ("policy_kwargs: {activation_fn: nn.ReLU}", '"network.activation"'),
        ("policy_kwargs: {ortho_init: false}", 'Use "network"'),
        ("normalize: true", "takes no wrappers"),
        ("frame_stack: 4", '"network.memory"'),
        ("eval_freq: 100", '"evaluation.every"'),
        ("mazemage/Labyrinth-v0: {n_envs: 8}", 'Give "game" in place of an env id'),
        ("algorithm: pqm", 'Did you mean "pqn"?'),
        ("algorithm: a2c", "--plugin"),
        ("pqn: {gamma: 0.9}", 'Add "algorithm: pqn"'),
        ("algorithm: ppo\npqn: {gamma: 7}", '"pqn.gamma": should be less than or equal to 1'),
        ("algorithm: ppo\npqn: {seed: 7}", 'unknown key "seed" under "pqn"'),
        ("algorithm: pqn\nclip_range: 0.1", 'unknown key "clip_range"'),
        ("algorithm: pqn\nimitate: {agent: planner, steps: 1}", "does not learn from a teacher"),
        ("network: {kind: mlp, rounds: 10}", "no such setting"),
        ("imitate:", '"imitate" is empty'),
        ("init:", '"init" is empty'),
        ("league: 4", '"key: value" pairs are needed'),
    ],
)
def test_any_other_gets_the_right_key_and_its_line(last_line, advice, read):
    message = refusal(read, last_line)
    assert f"line {2 + last_line.count(chr(10))}: " in message
    assert advice in message


def test_a_function_as_a_schedule_points_to_anneal_to():
    config = {"game": "labyrinth", "learning_rate": lambda remaining: remaining}
    assert "anneal_to" in refusal(read_config, config)
