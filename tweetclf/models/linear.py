"""A fitted scikit-learn linear classifier, as an ONNX graph over weighted n-grams."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from tweetclf.inference.graph import INPUTS

_NEVER = -30.0  # The logit of a class that the training rows lack.


def linear_graph(estimator: Any, outputs: int) -> onnx.ModelProto:
    weights = np.zeros((estimator.coef_.shape[1], outputs), np.float32)
    bias = np.full(outputs, _NEVER, np.float32)
    bias[estimator.classes_] = 0
    # For two classes, scikit-learn keeps only the second one's weights.
    scored = estimator.classes_[-len(estimator.coef_) :]
    weights[:, scored], bias[scored] = estimator.coef_.T, estimator.intercept_
    ids, mask = INPUTS
    constants = {"weights": weights, "bias": bias, "axis": np.array([1], np.int64)}
    graph = helper.make_graph(
        [
            helper.make_node("Gather", ["weights", ids], ["rows"]),
            helper.make_node("Unsqueeze", [mask, "axis"], ["amounts"]),
            helper.make_node("MatMul", ["amounts", "rows"], ["product"]),
            helper.make_node("Squeeze", ["product", "axis"], ["sums"]),
            helper.make_node("Add", ["sums", "bias"], ["logits"]),
        ],
        "linear",
        [
            helper.make_tensor_value_info(ids, TensorProto.INT64, ["texts", "tokens"]),
            helper.make_tensor_value_info(mask, TensorProto.FLOAT, ["texts", "tokens"]),
        ],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["texts", outputs])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=8)
