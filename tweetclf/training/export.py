"""Writing a trained model as an ONNX graph."""

import warnings
from pathlib import Path

import numpy as np
import torch

from tweetclf.errors import UserError
from tweetclf.inference.graph import INPUTS, Graph
from tweetclf.models.base import Classifier
from tweetclf.text.tokens import Tokens

_OPSET = 18  # The first with Mish.


def export(model: Classifier, examples: Tokens, path: Path) -> None:
    model.cpu().float().eval()
    # The example is padded, or tracing might leave out an encoder's handling of padding.
    mask = torch.tensor([[1, 1, 1], [1, 1, 0]])
    axes = {name: {0: "texts", 1: "tokens"} for name in INPUTS} | {"logits": {0: "texts"}}
    with warnings.catch_warnings(action="ignore"):
        # The newer, dynamo exporter fixes an LSTM's length and takes many times as long.
        torch.onnx.export(
            model,
            (mask * int(examples.ids[0]), mask),
            str(path),
            input_names=list(INPUTS),
            output_names=["logits"],
            dynamic_axes=axes,
            opset_version=_OPSET,
            dynamo=False,
        )
    _check(model, examples, Graph(path))


def _check(model: Classifier, examples: Tokens, graph: Graph) -> None:
    """Tracing can silently fix a size, so compare the graph with the model at other sizes."""
    shortest, longest = examples.lengths.argmin(), examples.lengths.argmax()
    for rows in [shortest], [longest, shortest, 0]:
        ids, mask = examples.pad(np.array(rows))
        with torch.no_grad():
            expected = model(torch.from_numpy(ids), torch.from_numpy(mask)).numpy()
        if not np.allclose(graph.run(ids, mask), expected, rtol=1e-3, atol=1e-3):
            raise UserError(
                "The ONNX export of this model gives other results than the model, so it was not "
                "saved. The weights are in the run's checkpoints folder. Choose another model."
            )
