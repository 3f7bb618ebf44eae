"""Fitted scikit-learn classifiers as one ONNX graph over weighted n-grams."""

from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, compose, helper, numpy_helper

from tweetclf.arrays import Array, Floats
from tweetclf.inference.graph import INPUTS

_NEVER = -30.0  # The logit of a class that the training rows lack.
_FLOOR = 1e-3  # Added to a forest's votes, which would otherwise rule a class out for certain.
_OPSET = 18

_IDS, _MASK = INPUTS
node = helper.make_node


class Fitted(NamedTuple):
    """One of a task's problems."""

    estimator: Any  # None where the training rows have one class, which leaves nothing to fit.
    classes: Array
    to_logits: Floats

    @property
    def bias(self) -> Floats:
        logits = np.full(len(self.to_logits), _NEVER)
        logits[self.classes] = 0
        return np.asarray(logits @ self.to_logits)

    def logits(self, features: Any, floor: float) -> Floats:
        if self.estimator is None:
            return self.bias
        shares = np.maximum(self.estimator.predict_proba(features) + floor, 1e-300)
        return np.asarray(np.log(shares) @ self.to_logits[self.classes] + self.bias)


def to_graph(fits: list[Fitted], features: int) -> tuple[onnx.ModelProto, float]:
    """Also returns what the graph adds to each of the estimators' probabilities."""
    bias = np.sum([fit.bias for fit in fits], axis=0)
    fits = [fit for fit in fits if fit.estimator is not None]
    if all(hasattr(fit.estimator, "coef_") for fit in fits):
        return _linear(fits, features, bias), 0.0
    return _converted(fits, features, bias), _FLOOR


def _linear(fits: list[Fitted], features: int, bias: Floats) -> onnx.ModelProto:
    weights = np.zeros((features, len(bias)))
    for estimator, classes, to_logits in fits:
        # For two classes, scikit-learn keeps only the second one's weights.
        scored = to_logits[classes[-len(estimator.coef_) :]]
        own = scored.any(axis=0)
        weights[:, own] += estimator.coef_.T @ scored[:, own]
        bias = bias + np.broadcast_to(estimator.intercept_, len(scored)) @ scored
    nodes = [
        node("Gather", ["weights", _IDS], ["rows"]),
        node("Unsqueeze", [_MASK, "axis"], ["amounts"]),
        node("MatMul", ["amounts", "rows"], ["product"]),
        node("Squeeze", ["product", "axis"], ["sums"]),
        node("Add", ["sums", "bias"], ["logits"]),
    ]
    return _model(nodes, {"weights": weights, "bias": bias, "axis": np.array([1])}, [])


def _converted(fits: list[Fitted], features: int, bias: Floats) -> onnx.ModelProto:
    """skl2onnx's graphs read every feature, so the n-grams are first spread out among zeros."""
    from skl2onnx import to_onnx

    constants = {"bias": bias, "floor": np.array(_FLOOR), "width": np.array([features])}
    nodes = [
        node("Shape", [_IDS], ["texts"], end=1),
        node("Concat", ["texts", "width"], ["shape"], axis=0),
        node("ConstantOfShape", ["shape"], ["zeros"]),
        node("ScatterElements", ["zeros", _IDS, _MASK], ["features"], axis=1, reduction="add"),
    ]
    parts = []
    for n, (estimator, classes, to_logits) in enumerate(fits):
        example = np.zeros((1, features), np.float32)
        part = to_onnx(
            estimator,
            example,
            options={"zipmap": False},
            target_opset={"": _OPSET, "ai.onnx.ml": 3},
        )
        parts.append(graph := compose.add_prefix_graph(part.graph, f"{n}/"))
        constants[f"to_logits{n}"] = to_logits[classes]
        nodes += [
            node("Identity", ["features"], [graph.input[0].name]),
            *graph.node,
            node("Add", [graph.output[1].name, "floor"], [f"shares{n}"]),
            node("Log", [f"shares{n}"], [f"logs{n}"]),
            node("MatMul", [f"logs{n}", f"to_logits{n}"], [f"logits{n}"]),
        ]
    nodes.append(node("Sum", [*(f"logits{n}" for n in range(len(fits))), "bias"], ["logits"]))
    return _model(nodes, constants, [each for part in parts for each in part.initializer])


def _model(nodes: list[Any], constants: dict[str, Array], tensors: list[Any]) -> onnx.ModelProto:
    for name, value in constants.items():
        exact = value.astype(np.float32 if value.dtype.kind == "f" else np.int64)
        tensors.append(numpy_helper.from_array(exact, name))
    inputs = [
        helper.make_tensor_value_info(_IDS, TensorProto.INT64, ["texts", "tokens"]),
        helper.make_tensor_value_info(_MASK, TensorProto.FLOAT, ["texts", "tokens"]),
    ]
    output = helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["texts", "outputs"])
    graph = helper.make_graph(nodes, "estimator", inputs, [output], tensors)
    opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid("ai.onnx.ml", 3)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8)
