"""A small Llama. Its tensors have Hugging Face's names, so `dossier model import` reads them."""

import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import nn
from torch.nn import functional

WIDTH, HEADS, KEY_HEADS, LAYERS, HIDDEN, CONTEXT = 96, 3, 1, 4, 192, 128
CHANNELS = WIDTH // HEADS
THETA, EPSILON, DROPOUT = 1000, 1e-5, 0.1


def rounded(weights: torch.Tensor) -> torch.Tensor:
    """What four bits leave of the weights. Gradients pass as if nothing had been lost."""
    blocks = weights.detach().reshape(-1, 32)
    extreme = blocks.gather(1, blocks.abs().argmax(1, keepdim=True))
    step = (extreme / -8).where(extreme != 0, 1)
    return weights + ((blocks / step).round().clamp(-8, 7) * step - blocks).view_as(weights)


class Linear(nn.Linear):
    """A layer that can be made to feel its rounding."""

    is_rounded = False

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs, bias=False)

    def used(self) -> torch.Tensor:
        """The weights as they take effect."""
        return rounded(self.weight) if Linear.is_rounded else self.weight

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return functional.linear(x, self.used())


def rotate(x: torch.Tensor) -> torch.Tensor:
    """Rotary positions, by halves."""
    rates = THETA ** (-torch.arange(0, CHANNELS, 2, device=x.device) / CHANNELS)
    angles = torch.arange(x.shape[-2], device=x.device)[:, None] * rates
    (first, second), cos, sin = x.chunk(2, -1), angles.cos(), angles.sin()
    return torch.cat([first * cos - second * sin, second * cos + first * sin], -1)


class Layer(nn.Module):
    """Attention, and then SwiGLU."""

    def __init__(self) -> None:
        super().__init__()
        keys = KEY_HEADS * CHANNELS
        sizes = {"q_proj": WIDTH, "k_proj": keys, "v_proj": keys, "o_proj": WIDTH}
        self.self_attn = nn.ModuleDict({name: Linear(WIDTH, size) for name, size in sizes.items()})
        self.mlp = nn.ModuleDict({f"{name}_proj": Linear(WIDTH, HIDDEN) for name in ("gate", "up")})
        self.mlp["down_proj"] = Linear(HIDDEN, WIDTH)
        self.input_layernorm = nn.RMSNorm(WIDTH, EPSILON)
        self.post_attention_layernorm = nn.RMSNorm(WIDTH, EPSILON)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        normed = self.input_layernorm(x)
        q, k, v = (
            self.self_attn[f"{name}_proj"](normed).unflatten(-1, (-1, CHANNELS)).transpose(1, 2)
            for name in "qkv"
        )
        attended = functional.scaled_dot_product_attention(
            rotate(q), rotate(k), v, is_causal=True, enable_gqa=True
        )
        x = x + self.self_attn["o_proj"](attended.transpose(1, 2).flatten(2))
        normed = self.post_attention_layernorm(x)
        gated = functional.silu(self.mlp["gate_proj"](normed)) * self.mlp["up_proj"](normed)
        return x + functional.dropout(self.mlp["down_proj"](gated), DROPOUT, self.training)


class Network(nn.Module):
    """A word's embedding is mostly a learned view of its pretrained vector.

    That is how the model comes to know words that its corpus seldom or never has.
    """

    def __init__(self, pretrained: torch.Tensor, freedom: torch.Tensor, outputs: int) -> None:
        super().__init__()
        self.register_buffer("pretrained", pretrained)
        self.register_buffer("freedom", freedom[:, None])
        self.view = nn.Linear(pretrained.shape[1], WIDTH, bias=False)
        self.own = nn.Parameter(torch.randn(len(pretrained), WIDTH) * 0.3)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.norm = nn.RMSNorm(WIDTH, EPSILON)
        self.lm_head = Linear(WIDTH, outputs)

    def embed(self, tokens: torch.Tensor) -> torch.Tensor:
        """Each token's vector."""
        pretrained = functional.dropout(self.pretrained[tokens], 2 * DROPOUT, self.training)
        vectors = self.view(pretrained) + self.own[tokens] * self.freedom[tokens]
        return rounded(vectors) if Linear.is_rounded else vectors

    def forward(self, tokens: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
        """The logits at the `wanted` positions."""
        distinct, places = tokens.unique(return_inverse=True)
        x = functional.embedding(places, self.embed(distinct))
        x = functional.dropout(x, DROPOUT, self.training)
        for layer in self.layers:
            x = layer(x)
        return self.lm_head(self.norm(x[wanted]))

    @torch.no_grad()
    def export(self, folder: Path, outputs: list[str], inputs: list[str]) -> None:
        """Write a folder that `dossier model import` takes."""
        self.eval().cpu()
        tensors = {"embed_tokens.weight": self.embed(torch.arange(len(self.own)))}
        for name, module in self.named_modules():
            if isinstance(module, Linear | nn.RMSNorm):
                weights = module.used() if isinstance(module, Linear) else module.weight
                tensors[f"{name}.weight"] = weights.detach()
        config = {
            "model_type": "llama",
            "vocab_size": len(self.own),
            "max_position_embeddings": CONTEXT,
            "hidden_size": WIDTH,
            "num_attention_heads": HEADS,
            "num_key_value_heads": KEY_HEADS,
            "num_hidden_layers": LAYERS,
            "intermediate_size": HIDDEN,
            "rms_norm_eps": EPSILON,
            "rope_theta": THETA,
            "eos_token_id": outputs.index("<end>"),
        }
        save_file(tensors, folder / "model.safetensors")
        (folder / "config.json").write_text(json.dumps(config))
        (folder / "words.json").write_text(json.dumps({"outputs": outputs, "inputs": inputs}))
