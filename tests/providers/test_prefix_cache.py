"""Tiny random models: skipping a shared prefix must change no logit."""

import pytest

from helm_flames.providers.local.judging import PrefixCache

RUBRIC = list(range(3, 23))
INPUTS = [[*RUBRIC, 30, 31, 32], [*RUBRIC, 40, 41], [*RUBRIC, 40, 41], [*RUBRIC, 40, 41, 42, 43], [9, 8, 7], [9, 8]]


def tiny(kind, **options):
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    torch.manual_seed(0)
    sizes = {"vocab_size": 50, "hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 2, "initializer_range": 0.5}
    return AutoModelForCausalLM.from_config(AutoConfig.for_model(kind, **sizes, **heads, **options)).eval()


def check(model, cache, tokens):
    import torch

    with torch.inference_mode():
        expected = model(torch.tensor([tokens]), use_cache=False).logits[0, -2:]
        lengths = []
        with model.register_forward_pre_hook(lambda _, inputs: lengths.append(inputs[0].shape[1])):
            torch.testing.assert_close(cache.logits(tokens, 2), expected, atol=1e-4, rtol=1e-4)
    return lengths[0]


@pytest.mark.parametrize(
    ("kind", "options", "read"),
    [("llama", {}, [23, 2, 2, 2, 3, 2]), ("mistral", {"sliding_window": 4}, list(map(len, INPUTS)))],
)
def test_a_shared_prefix_is_read_once_where_the_model_allows(kind, options, read):
    model = tiny(kind, **options)
    cache = PrefixCache(model)
    assert [check(model, cache, tokens) for tokens in INPUTS] == read


def test_a_pass_that_fails_halfway_does_not_spoil_the_next():
    model = tiny("llama")
    cache = PrefixCache(model)
    check(model, cache, INPUTS[0])

    def fail(*_):
        raise RuntimeError("out of memory")

    with model.model.layers[1].register_forward_pre_hook(fail), pytest.raises(RuntimeError, match="memory"):
        cache.logits(INPUTS[1], 2)
    assert check(model, cache, INPUTS[3]) == len(INPUTS[3])
