import minari
import numpy as np
import pytest
import torch
from exports import saved_bot

import mazemage


@pytest.fixture
def export(cli, tmp_path, monkeypatch):
    """Export games, and load them by their id."""
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def run(*arguments, name="games-v0"):
        told = cli("export", "minari", *arguments, "--out", name, "--json").json
        dataset = minari.load_dataset(told["dataset_id"])
        assert (dataset.total_episodes, dataset.total_steps) == (told["games"], told["steps"])
        return dataset

    return run


def seeds_of(dataset):
    return [each["seed"] for each in dataset.storage.get_episode_metadata(range(len(dataset)))]


def assert_the_env_agrees(dataset):
    env = dataset.recover_environment()
    for episode, seed in zip(dataset, seeds_of(dataset), strict=True):
        masks = episode.infos["action_mask"]
        assert masks[range(len(episode)), episode.actions].all()
        observation, info = env.reset(seed=seed)
        assert info["seat"] == episode.infos["seat"][0]
        for step, action in enumerate(episode.actions):
            assert np.array_equal(observation, episode.observations[step])
            assert np.array_equal(info["action_mask"], masks[step])
            observation, *results, info = env.step(action)
            assert results == [
                episode.rewards[step],
                episode.terminations[step],
                episode.truncations[step],
            ]
        assert np.array_equal(observation, episode.observations[-1])
        assert episode.terminations[-1] or episode.truncations[-1]


@pytest.mark.parametrize(
    "arguments",
    [
        "explorer --game labyrinth",
        "planner --game labyrinth --against oracle --set players=3 --observation map",
        "random --game labyrinth --against greedy --set max_turns=6 --reward shaped",
        "strategist --game magia --set preset=short --set players=1",
        "strategist --game magia --set preset=short --set players=3 --set end=all",
    ],
)
def test_each_episode_plays_again_in_the_recovered_env(arguments, export):
    dataset = export(*arguments.split(), "--games", 6)
    assert len(dataset) == 6
    assert_the_env_agrees(dataset)


def test_a_game_that_ends_before_the_first_decision_is_one_step(export):
    arguments = "greedy --game labyrinth --set max_turns=1 --games 12"
    dataset = export(*arguments.split())
    assert_the_env_agrees(dataset)
    assert any(np.array_equal(*each.observations[:2]) and len(each) == 1 for each in dataset)


def test_the_actions_are_those_of_a_bot_with_its_memory_and_options(export, tmp_path):
    source = saved_bot(tmp_path, observation="local", memory=8, options={"max_turns": 12})
    dataset, network = export(source, "--games", 5), mazemage.load_agent(source).network
    assert dataset.env_spec.kwargs["max_turns"] == 12
    for episode in dataset:
        memory = torch.zeros(1, 8)
        masks = episode.infos["action_mask"]
        for observation, mask, action in zip(
            episode.observations, masks, episode.actions, strict=False
        ):
            logits, _, memory = network(torch.from_numpy(observation)[None], memory)
            assert action == np.where(mask, logits[0].detach().numpy(), -np.inf).argmax()


def test_the_seed_decides_the_games_and_none_comes_twice(export):
    short = ["random", "--game", "labyrinth", "--set", "max_turns=2"]
    seeds = seeds_of(export(*short, "--games", 130))
    assert len(set(seeds)) == 130
    assert seeds_of(export(*short, "--games", 3, name="same-v0")) == seeds[:3]
    assert not set(seeds) & set(seeds_of(export(*short, "--games", 3, "--seed", 1, name="b-v0")))


def test_an_unfair_agent_is_marked(export):
    metadata = export("oracle", "--game", "labyrinth", "--games", 2).storage.metadata
    assert metadata["algorithm_name"] == "oracle (unfair)"
    assert metadata["mazemage"]["fair"] is False


def test_an_agent_that_fails_leaves_no_dataset(cli, tmp_path):
    (tmp_path / "stubborn.py").write_text("def play(view):\n    return 99\n")
    agent, out = f"{tmp_path / 'stubborn.py'}:play", tmp_path / "data" / "games-v0"
    refused = cli("export", "minari", agent, "--game", "labyrinth", "--out", out)
    assert refused.code == 2
    assert "not a legal action" in refused.err
    assert not list(out.parent.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--out games", "as in my-games-v0"),
        ("--out games-v0 --games 0", "--games must be"),
        ("--out games-v0 --observation mapp", 'Did you mean "map"'),
        ("--out games-v0 --against nobody", 'agent "nobody"'),
        ("--out games-v0 --game magia --against greedy --set players=1", "no opponent"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(
    arguments, message, cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    refused = cli("export", "minari", "greedy", "--game", "labyrinth", *arguments.split())
    assert refused.code == 2
    assert message in refused.err
    assert not list(tmp_path.iterdir())
