"""The MLP's layers compute the same on every processor."""

import torch

from mazemage.agents.neural.encoders import Linear


def test_the_form_for_amd_gives_the_same_outputs_and_gradients(monkeypatch):
    torch.manual_seed(0)
    layer, inputs, results = Linear(128, 64), torch.randn(1024, 128, requires_grad=True), []
    for is_amd in (False, True):
        monkeypatch.setattr("mazemage.agents.neural.encoders._IS_AMD_AVX512", is_amd)
        outputs = layer(inputs)
        gradients = torch.autograd.grad(outputs.square().sum(), [inputs, *layer.parameters()])
        results.append([outputs, *gradients])
    torch.testing.assert_close(*results, rtol=1e-3, atol=1e-3)
