import functools

import pytest
import torch
from processes import run_python
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, FlattenExtractor
from tiny_runs import ROLLOUT, same_tensors, stop_at, tiny
from torch import nn

import mazemage
from mazemage.agents.neural.tensor_files import read_tensors, write_tensors
from mazemage.train import train

CHECKPOINT = "checkpoint.safetensors"


class Stateful(BaseFeaturesExtractor):
    """Has all that a network laid out on the meta device, or left in one mode, would get wrong."""

    def __init__(self, observation_space, width=6):
        convolution = nn.Sequential(nn.Conv2d(observation_space.shape[0], 2, 3), nn.Flatten())
        size = convolution(torch.as_tensor(observation_space.high[None])).shape[1]
        super().__init__(observation_space, size + width)
        self.convolution, self.lazy, self.unused = (
            convolution,
            nn.LazyLinear(width),
            nn.Linear(1, 1),
        )
        self.norm, self.dropout = nn.BatchNorm1d(size), nn.Dropout(0.5)
        self.register_buffer("order", torch.randperm(size))
        self.register_buffer("floor", torch.full((size,), -torch.inf))
        self.register_buffer("half_way", torch.tensor(0.5), persistent=False)
        self.scale = torch.tensor(2.0)

    def forward(self, observations):
        observations -= self.half_way
        features = self.convolution(observations)[:, self.order].maximum(self.floor)
        features = self.dropout(self.norm(features)) * self.scale
        return torch.cat([features, self.lazy(features)], dim=1)


class Recurrent(BaseFeaturesExtractor):
    def __init__(self, observation_space, memory):
        super().__init__(observation_space, memory)
        self.cell = nn.GRUCell(observation_space.shape[0], memory)

    def remember(self, observations, memory):
        return self.cell(observations, memory)

    def forward(self, observations, memory):
        return memory


class Faulty(BaseFeaturesExtractor):
    fault = None

    def __init__(self, observation_space):
        super().__init__(observation_space, 4)
        self.layer = nn.Linear(observation_space.shape[0], 4)

    def forward(self, observations):
        features = self.layer(observations)
        return Faulty.fault(features) if Faulty.fault else features


class Unsaved(FlattenExtractor):
    def __init__(self, observation_space):
        super().__init__(observation_space)
        self.noise = torch.rand(self.features_dim)

    def forward(self, observations):
        return observations * self.noise


@pytest.fixture(autouse=True)
def registered():
    for cls in (Stateful, Recurrent, Faulty, Unsaved):
        mazemage.register_network(cls.__name__, cls)


def own(kind, observation="features", **network):
    return tiny(observation=observation, network={"kind": kind, "hidden": [8], **network})


OWN = {
    "stateful": own("Stateful", "map", args={"width": 3}) | {"precision": "bfloat16"},
    "recurrent": own("recurrent", "local", memory=5),
}


@pytest.mark.parametrize("name", OWN)
def test_a_run_with_a_league_and_a_curriculum_resumes_exactly(name, tmp_path):
    stages = [{"opponents": "random", "until": 0.5}]
    config = OWN[name] | {"league": {"size": 2, "every": ROLLOUT}, "curriculum": stages}
    assert not train(config, tmp_path / "parts", listener=stop_at(2 * ROLLOUT)).finished
    train(tmp_path / "parts" / "config.yaml", tmp_path / "parts", resume=True)
    train(config, tmp_path / "whole")
    assert same_tensors(tmp_path / "parts" / CHECKPOINT, tmp_path / "whole" / CHECKPOINT)


def test_batch_norm_learns_in_updates_only_and_a_bot_plays_without_dropout(tmp_path):
    run = train(OWN["stateful"], tmp_path).folder
    before = torch.get_rng_state()
    bot = mazemage.load_agent(run / "last.safetensors")
    assert torch.equal(before, torch.get_rng_state())
    assert bot.network.encoder.extractor.norm.num_batches_tracked == 4 * ROLLOUT // 64
    observations, memory = torch.rand(5, 33 * 36), torch.zeros(5, 0)
    alone, together = bot.network(observations[:1], memory[:1]), bot.network(observations, memory)
    assert torch.allclose(alone[1], together[1][:1], atol=1e-5)


def test_gradients_reach_a_recurrent_class_through_its_memory(tmp_path):
    network = mazemage.load_agent(train(OWN["recurrent"], tmp_path).folder).network
    cell, steps = network.requires_grad_().encoder.extractor.cell, torch.rand(3, 2, 306)
    gradients = []
    for remember in (network.encoder.remember, cell):
        memory = functools.reduce(lambda held, step: remember(step, held), steps, torch.zeros(2, 5))
        gradients.append(torch.autograd.grad(memory.sum(), cell.weight_ih)[0])
    assert gradients[0].any() and torch.allclose(*gradients, atol=1e-6)


def spoil_for_backward(features):
    kept = features.exp()
    return kept.add_(1)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda features: features[:, :3], r"returned \(16, 3\) from forward.*here \(16, 4\)"),
        (lambda features: features[:1], r"returned \(1, 4\)"),
        (lambda features: (features,), "returned tuple"),
        (lambda features: features * torch.nan, "returned a NaN"),
        (lambda features: {}["key"], r"in forward, raised KeyError at .*own_network.py, line"),
        (lambda features: (features - features).sqrt(), "gave a NaN or infinite gradient"),
        (spoil_for_backward, "in the backward pass, raised"),
    ],
)
def test_a_fault_names_the_class_and_keeps_the_checkpoint(fault, message, tmp_path, monkeypatch):
    def go_wrong(steps, win_rate, point):
        if steps > 2 * ROLLOUT:
            monkeypatch.setattr(Faulty, "fault", fault)

    with pytest.raises(mazemage.InputError, match=rf'"faulty" \(class Faulty\),? {message}'):
        train(own("faulty"), tmp_path / "run", listener=go_wrong)
    monkeypatch.undo()
    assert read_tensors(tmp_path / "run" / CHECKPOINT)[0]["steps"] >= 2 * ROLLOUT
    train(own("faulty"), tmp_path / "run", resume=True)
    whole = train(own("faulty"), tmp_path / "whole").folder
    assert same_tensors(tmp_path / "run" / CHECKPOINT, whole / CHECKPOINT)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (own("faulty", args={"widht": 3}), r"Faulty\), in __init__, raised.*widht"),
        (own("stateful"), r"Stateful\), in __init__, raised .* at .*test_own_network.py"),
        (own("unsaved"), r"Unsaved\) gives other features when it is made again"),
        (own("faulty", memory=4), "Faulty has no `remember` method"),
        (own("faulty", channels=4), "no such setting"),
        (own("faulty", args={"activation": nn.ReLU}), "numbers, text, lists and mappings only"),
        (own("recurrent"), 'Give it a "memory"'),
        (own("os:getcwd"), "is not a choice.*--plugin"),
    ],
)
def test_a_bad_network_is_refused_before_the_run_starts(config, message, tmp_path):
    with pytest.raises(mazemage.InputError, match=message):
        train(config, tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("name", "cls", "message"),
    [
        ("MLP", Faulty, "built-in"),
        ("maze", Faulty, "built-in"),
        ("a/b", Faulty, "letters"),
        ("mine", nn.Linear, "BaseFeaturesExtractor"),
        ("mine", lambda space: None, "BaseFeaturesExtractor"),
    ],
)
def test_a_bad_registration_is_refused(name, cls, message):
    with pytest.raises(mazemage.InputError, match=message):
        mazemage.register_network(name, cls)


def test_a_bot_whose_class_has_changed_is_refused(tmp_path):
    class Shorter(Faulty):
        def __init__(self, observation_space):
            super().__init__(observation_space)
            self.layer.bias = None

    run = train(own("faulty"), tmp_path).folder
    mazemage.register_network("faulty", Shorter)
    with pytest.raises(mazemage.InputError, match=r"layer\.bias.*Shorter\) changed"):
        mazemage.load_agent(run)


def test_a_file_names_its_missing_plugin_and_never_imports_it(tmp_path, monkeypatch):
    manifest, tensors = read_tensors(train(own("faulty"), tmp_path / "run").folder / CHECKPOINT)
    manifest["network"] |= {"kind": "absent", "plugin": "sprung"}
    write_tensors(tmp_path / "bot.safetensors", manifest, tensors)
    (tmp_path / "sprung.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(mazemage.InputError, match=r'"absent" needs the plugin "sprung".*--plugin'):
        mazemage.load_agent(tmp_path / "bot.safetensors")


@pytest.mark.slow
def test_the_public_name_loads_no_torch(tmp_path):
    code = "import sys, mazemage; mazemage.register_network; assert 'torch' not in sys.modules"
    run_python(code, tmp_path)


def test_it_imitates_and_starts_another_run(tmp_path):
    imitating = OWN["stateful"] | {"imitate": {"agent": "planner", "steps": ROLLOUT}}
    first = train(imitating, tmp_path / "first").folder / "last.safetensors"
    second = train(OWN["stateful"] | {"init": str(first)}, tmp_path / "second").folder
    bot = mazemage.load_agent(second / "last.safetensors")
    assert bot.manifest.imitated == ["planner"]
    assert bot.network.encoder.extractor.norm.num_batches_tracked == 8 * ROLLOUT // 64
