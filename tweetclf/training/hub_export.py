"""A fine-tuned encoder under the classification head that transformers has for its architecture.

That head reads the first token, and ours by default reads the mean of all, so its last layer is
fitted anew to give the saved model's probabilities.
"""

from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from sklearn.linear_model import RidgeCV
from torch import nn

from tweetclf.arrays import Floats
from tweetclf.errors import loading
from tweetclf.models.encoder import Encoder
from tweetclf.progress import Bar
from tweetclf.text.tokens import encodable
from tweetclf.training.checkpoints import read_checkpoint
from tweetclf.vectors.hub import load_pretrained
from tweetclf.vectors.sources import ENCODER_REMEDY

_BATCH = 16


class HubModel:
    def __init__(self, checkpoint: Path, labels: list[str], problem: str, max_length: int) -> None:
        stored = read_checkpoint(checkpoint)
        with loading(checkpoint):
            tuned = Encoder(**stored["hyper_parameters"])
            tuned.load_state_dict(stored["state_dict"])
        config = tuned.encoder.config
        config.id2label, config.problem_type = dict(enumerate(labels)), problem
        config.label2id = {label: number for number, label in enumerate(labels)}
        torch.manual_seed(0)
        self.model: Any = transformers.AutoModelForSequenceClassification.from_config(config).eval()
        self.model.base_model.load_state_dict(tuned.encoder.state_dict(), strict=False)
        self.tokenizer = load_pretrained("AutoTokenizer", tuned.hparams["name"], ENCODER_REMEDY)
        self.tokenizer.model_max_length = min(self.tokenizer.model_max_length, max_length)
        self._last = [each for each in self.model.modules() if isinstance(each, nn.Linear)][-1]

    def imitate(self, texts: list[str], logits: Floats) -> None:
        ridge = RidgeCV(np.logspace(-4, 3, 15)).fit(self._features(texts), logits)
        self._last.weight.data = torch.tensor(ridge.coef_).float()
        self._last.bias.data = torch.tensor(ridge.intercept_).float()

    def logits(self, texts: list[str]) -> Floats:
        return np.asarray(self._last(torch.from_numpy(self._features(texts))).detach())

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def _features(self, texts: list[str]) -> Floats:
        """What the head's last layer is given."""
        order, found = np.argsort(list(map(len, texts))), []
        hook = self._last.register_forward_pre_hook(lambda _, inputs: found.append(inputs[0]))
        with hook, torch.no_grad(), Bar("Encoding", len(texts)) as bar:
            for start in range(0, len(texts), _BATCH):
                batch = encodable([texts[row] for row in order[start : start + _BATCH]])
                self.model(
                    **self.tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
                )
                bar.advance(len(batch))
        return torch.cat(found).numpy()[order.argsort()]
