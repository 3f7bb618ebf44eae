"""Writing a trained model as ONNX graphs."""

import warnings
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from tweetclf.errors import UserError
from tweetclf.inference.graph import Graph
from tweetclf.models.base import Classifier
from tweetclf.runs.model_folder import Member
from tweetclf.text.tokens import Tokens

_OPSET = 18  # The first with Mish.


def export(model: Classifier, examples: Tokens, member: Member) -> None:
    model.cpu().float().eval()
    # The example is padded, or tracing might leave out an encoder's handling of padding.
    mask = torch.tensor([[1, 1, 1], [1, 1, 0]])
    inputs = {"ids": mask * int(examples.ids[0]), "mask": mask}
    with torch.no_grad():
        if stages := model.stages():
            words, rest = stages
            _trace(words, {"ids": torch.tensor([0, 0])}, "table", member.word_graph)
            table = words(torch.tensor([0, 0])).reshape(-1, words.width)
            _trace(rest, {"ids": mask, "mask": mask, "table": table}, "logits", member.graph)
        else:
            _trace(model, inputs, "logits", member.graph)
        _check(model, examples, Graph(member))


def _trace(module: nn.Module, inputs: dict[str, Tensor], output: str, path: Path) -> None:
    axes = {
        name: {0: "texts", 1: "tokens"} if inputs[name].ndim > 1 else {0: "words"}
        for name in inputs
    }
    with warnings.catch_warnings(action="ignore"):
        # The newer, dynamo exporter fixes an LSTM's length and takes many times as long.
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            str(path),
            input_names=list(inputs),
            output_names=[output],
            dynamic_axes=axes | {"table": {0: "rows"}, "logits": {0: "texts"}},
            opset_version=_OPSET,
            dynamo=False,
        )


def _check(model: Classifier, examples: Tokens, graph: Graph) -> None:
    """Tracing can silently fix a size, so compare the graph with the model at other sizes."""
    shortest, longest = examples.lengths.argmin(), examples.lengths.argmax()
    for rows in [shortest], [longest, shortest, 0]:
        some = examples.take(np.array(rows))
        order = np.arange(len(rows))
        logits = model(*map(torch.from_numpy, some.pad(order))).numpy()
        expected = some.collect([(order, logits)], logits.shape[-1])
        if not np.allclose(graph.logits(some, logits.shape[-1]), expected, rtol=1e-3, atol=1e-3):
            raise UserError(
                "The ONNX export of this model gives other results than the model, so it was not "
                "saved. The weights are in the run's checkpoints folder. Choose another model."
            )
