"""Rewriting a graph's large matrix products in integers.

Each token has its own scale, so no text affects another in its batch, as it would under ONNX
Runtime's stock dynamic quantisation.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnx.external_data_helper import uses_external_data

from tweetclf.arrays import Array, Floats
from tweetclf.inference.graph import INPUTS, open_session
from tweetclf.text.tokens import Tokens

# x86 without VNNI adds pairs of products in 16 bits, which weights of all 8 bits could overflow.
_LARGEST_WEIGHT = 63
_LEAST_WIDTH = 128  # Smaller matrices, such as the head, gain nothing.
_SAMPLE_TEXTS = 24

node = helper.make_node


def quantise(source: Path, target: Path, examples: Tokens) -> bool:
    """Returns whether there was anything to rewrite. `examples` are training texts."""
    model = onnx.load(source, load_external_data=False)
    if any(map(uses_external_data, model.graph.initializer)):  # Over 2 GB, which no message holds.
        return False
    graph = model.graph
    tensors = {each.name: each for each in graph.initializer}
    large = {n for n, t in tensors.items() if len(t.dims) == 2 and min(t.dims) >= _LEAST_WIDTH}
    readers: dict[str, list[str]] = {}  # The weights that each activation is multiplied by.
    for each in graph.node:
        if each.op_type == "MatMul" and each.input[1] in large:
            readers.setdefault(each.input[0], []).append(each.input[1])
    if not readers:
        return False

    constants: dict[str, Array] = {
        "q/last": np.array([-1]),
        "q/tiny": np.array(1e-12, np.float32),
        "q/step": np.array(1 / 127, np.float32),
        "q/zero": np.array(128, np.uint8),
    }
    peaks, nodes = _peaks(model, list(readers), examples), list[Any]()
    for each in graph.node:
        if each.op_type == "MatMul" and each.input[1] in large:
            value, matrix = each.input
            if f"{value}/even" not in constants:
                # A few dimensions are far larger than the rest, and would take all the range.
                # As in SmoothQuant, the weights take over half of that.
                sizes = [abs(numpy_helper.to_array(tensors[w])).max(axis=1) for w in readers[value]]
                even = np.sqrt(
                    (np.max(sizes, axis=0) + 1e-6)
                    / np.maximum(peaks[value], np.median(peaks[value]) + 1e-6)
                )
                constants[f"{value}/even"] = even.astype(np.float32)
                nodes += _to_integers(value)
            weights = numpy_helper.to_array(tensors[matrix]) / constants[f"{value}/even"][:, None]
            steps = abs(weights).max(axis=0) / _LARGEST_WEIGHT + 1e-12
            name = each.output[0]
            constants[f"{name}/weights"] = (weights / steps).round().astype(np.int8)
            constants[f"{name}/steps"] = (steps / 127).astype(np.float32)
            nodes += _product(value, name)
        elif each.op_type == "Gather" and each.input[0] in large:
            (table, ids), name = each.input, each.output[0]
            constants[f"{table}/half"] = numpy_helper.to_array(tensors[table]).astype(np.float16)
            nodes += [
                node("Gather", [f"{table}/half", ids], [f"{name}/half"], **_attributes(each)),
                node("Cast", [f"{name}/half"], [name], to=TensorProto.FLOAT),
            ]
        else:
            nodes.append(each)

    used = {name for each in nodes for name in each.input}
    kept = [tensor for name, tensor in tensors.items() if name in used]
    kept += [numpy_helper.from_array(value, name) for name, value in constants.items()]
    smaller = helper.make_graph(nodes, graph.name, graph.input, graph.output, kept)
    onnx.save(
        helper.make_model(smaller, opset_imports=model.opset_import, ir_version=model.ir_version),
        target,
    )
    return True


def _to_integers(value: str) -> Iterator[Any]:
    yield node("Mul", [value, f"{value}/even"], [f"{value}/evened"])
    yield node("Abs", [f"{value}/evened"], [f"{value}/sizes"])
    yield node("ReduceMax", [f"{value}/sizes", "q/last"], [f"{value}/largest"])
    yield node("Max", [f"{value}/largest", "q/tiny"], [f"{value}/scale"])
    yield node("Div", [f"{value}/evened", f"{value}/scale"], [f"{value}/unit"])
    yield node("QuantizeLinear", [f"{value}/unit", "q/step", "q/zero"], [f"{value}/integers"])


def _product(value: str, name: str) -> Iterator[Any]:
    yield node(
        "MatMulInteger", [f"{value}/integers", f"{name}/weights", "q/zero"], [f"{name}/sums"]
    )
    yield node("Cast", [f"{name}/sums"], [f"{name}/floats"], to=TensorProto.FLOAT)
    yield node("Mul", [f"{name}/floats", f"{name}/steps"], [f"{name}/unit"])
    yield node("Mul", [f"{name}/unit", f"{value}/scale"], [name])


def _peaks(model: onnx.ModelProto, values: list[str], examples: Tokens) -> dict[str, Floats]:
    """The largest size that each dimension of each activation reaches on a few texts."""
    model.graph.output.extend(map(helper.make_empty_tensor_value_info, values))
    session = open_session(model.SerializeToString())
    del model.graph.output[-len(values) :]
    peaks: dict[str, Any] = dict.fromkeys(values, 0)
    for row in np.linspace(0, len(examples) - 1, _SAMPLE_TEXTS, dtype=int):
        inputs = dict(zip(INPUTS, examples.pad(np.array([row])), strict=True))
        for name, found in zip(values, session.run(values, inputs), strict=True):
            peaks[name] = np.maximum(
                peaks[name], abs(found).reshape(-1, found.shape[-1]).max(axis=0)
            )
    return peaks


def _attributes(original: Any) -> dict[str, Any]:
    return {each.name: helper.get_attribute_value(each) for each in original.attribute}
