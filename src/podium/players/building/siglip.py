"""SigLIP's two towers as int8 ONNX graphs, written straight from the checkpoint's tensors.

A traced export, quantised by ONNX Runtime's tool, has one scale for a whole activation. A few of
SigLIP's tokens are a hundred times the size of the rest, so here each token has its own.
"""

import json
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from podium.players.middleweight.ragged import Array

_FUSED = "com.microsoft"
_WEIGHT_STEPS = 63
"""Seven bits: without VNNI, a processor adds two products of bytes in 16 bits, and would clip."""
_SHIPPED_COARSENESS = 0.17
"""It leaves under five bits a weight once the model is compressed."""


class _Graph:
    def __init__(self, checkpoint: Path, tower: str, coarseness: float = 0) -> None:
        """`coarseness` is the least step of a weight, in standard deviations of its row."""
        self._coarseness = coarseness
        config = json.loads((checkpoint / "config.json").read_bytes())[f"{tower}_config"]
        self.heads: int = config.get("num_attention_heads", 12)
        self.layers: int = config.get("num_hidden_layers", 12)
        self._file: Any = safe_open(checkpoint / "model.safetensors", "numpy")
        self._tower, self._names = tower, count()
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def tensor(self, name: str) -> Array:
        return np.asarray(self._file.get_tensor(f"{self._tower}_model.{name}"), np.float32)

    def layer(self, name: str) -> tuple[Array, Array]:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def op(self, kind: str, *inputs: "str | Array", **settings: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(kind, names, [out := self._name()], **settings))
        return out

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, *self.layer(name), epsilon=1e-6)

    def quantised(self, x: str, *, lowest: float | None = None) -> tuple[str, str, Array]:
        """Bytes, each token's scale, and the zero point. `lowest` bounds a GELU's output."""
        last = np.array([-1])
        if lowest is None:
            top = self.op("ReduceMax", self.op("Abs", x), last)
            zero, steps, floor = 128, 127, 1e-6
        else:
            top = self.op("ReduceMax", x, last)
            zero, steps = 15, 240
            floor = -lowest * steps / zero
        scale = self.op("Mul", self.op("Max", top, _float(floor)), _float(1 / steps))
        point = np.array(zero, np.uint8)
        scaled = self.op("Mul", x, self.op("Reciprocal", scale))
        return self.op("QuantizeLinear", scaled, _float(1), point), scale, point

    def linear(self, x: tuple[str, str, Array], weight: Array, bias: Array) -> str:
        tokens, scale, point = x
        steps = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _WEIGHT_STEPS
        steps = np.maximum(steps, self._coarseness * weight.std(axis=1))
        whole = np.round(weight.T / steps).astype(np.int8)
        product = self.op(
            "MatMulIntegerToFloat", tokens, whole, _float(1), steps, point, domain=_FUSED
        )
        return self.op("Add", self.op("Mul", product, scale), bias)

    def after_norm(self, x: str, norm: str, layers: Sequence[tuple[Array, Array]]) -> list[str]:
        """The norm's gains go half into the weights, which evens out the channels of both."""
        gain, shift = self.layer(norm)
        reach = np.max([np.abs(weight).max(axis=0) for weight, _ in layers], axis=0)
        moved = np.sqrt((np.abs(gain) + 1e-4) / (reach + 1e-6))
        normed = self.quantised(self.op("LayerNormalization", x, gain / moved, epsilon=1e-6))
        return [self.linear(normed, w * moved, b + w @ shift) for w, b in layers]

    def attend(self, query: str, key: str, value: str) -> str:
        return self.op("MultiHeadAttention", query, key, value, num_heads=self.heads, domain=_FUSED)

    def feed_forward(self, x: str, norm: str, name: str) -> str:
        [wide] = self.after_norm(x, norm, [self.layer(f"{name}.fc1")])
        active = self.quantised(self.op("FastGelu", wide, domain=_FUSED), lowest=-0.17)
        return self.op("Add", x, self.linear(active, *self.layer(f"{name}.fc2")))

    def encoder(self, x: str) -> str:
        for number in range(self.layers):
            name = f"encoder.layers.{number}"
            projections = [self.layer(f"{name}.self_attn.{each}_proj") for each in "qkv"]
            query, key, value = self.after_norm(x, f"{name}.layer_norm1", projections)
            mixed = self.quantised(self.attend(query, key, value))
            x = self.op("Add", x, self.linear(mixed, *self.layer(f"{name}.self_attn.out_proj")))
            x = self.feed_forward(x, f"{name}.layer_norm2", f"{name}.mlp")
        return x

    def finished(self, source: str, x: str) -> bytes:
        unit = self.op("LpNormalization", self.op("Flatten", x))
        taken, given = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None)]
            for name in (source, unit)
        )
        graph = helper.make_graph(self._nodes, self._tower, taken, given, self._constants)
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_FUSED, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        return bytes(model.SerializeToString())

    def _constant(self, value: Array) -> str:
        self._constants.append(numpy_helper.from_array(value, name := self._name()))
        return name

    def _name(self) -> str:
        return f"t{next(self._names)}"


def vision_tower(checkpoint: Path) -> bytes:
    """From `patches`, of shape (1, 196, 768), to a unit vector."""
    graph = _Graph(checkpoint, "vision", _SHIPPED_COARSENESS)
    kernel, bias = graph.layer("embeddings.patch_embedding")
    halved = np.ascontiguousarray(kernel.reshape(len(kernel), -1).T, np.float16)
    x = graph.op("MatMul", "patches", graph.op("Cast", halved, to=TensorProto.FLOAT))
    x = graph.encoder(
        graph.op("Add", x, graph.tensor("embeddings.position_embedding.weight") + bias)
    )

    weights, biases = (
        np.split(graph.tensor(f"head.attention.in_proj_{each}"), 3) for each in ("weight", "bias")
    )
    query = graph.op("Identity", graph.tensor("head.probe") @ weights[0].T + biases[0])
    key, value = graph.after_norm(x, "post_layernorm", list(zip(weights, biases, strict=True))[1:])
    pooled = graph.quantised(graph.attend(query, key, value))
    x = graph.linear(pooled, *graph.layer("head.attention.out_proj"))
    return graph.finished("patches", graph.feed_forward(x, "head.layernorm", "head.mlp"))


def text_tower(checkpoint: Path) -> tuple[bytes, Array]:
    """From `tokens`, of shape (n, 64, 768), to n unit vectors; and each token's embedding."""
    graph = _Graph(checkpoint, "text")
    x = graph.op("Add", "tokens", graph.tensor("embeddings.position_embedding.weight"))
    last = graph.op("Gather", graph.encoder(x), np.array(-1), axis=1)
    x = graph.op("Gemm", graph.norm(last, "final_layer_norm"), *graph.layer("head"), transB=1)
    return graph.finished("tokens", x), graph.tensor("embeddings.token_embedding.weight")


def _float(value: float) -> Array:
    return np.array(value, np.float32)
