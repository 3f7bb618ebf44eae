"""TextCNN and the LSTM as a plain PyTorch loop, with the architecture and settings of ours."""

import re
import time
from pathlib import Path

import numpy as np
import torch
from contender import accuracy, main, read, time_prediction
from torch import Tensor, nn
from torch.nn import functional as F

WORD = re.compile(r"\w+|\S")
LINK, MENTION = re.compile(r"https?://\S+"), re.compile(r"@\w+")


class Model(nn.Module):
    def __init__(self, kind: str, table: Tensor) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(table, freeze=False, padding_idx=0)
        if kind == "textcnn":
            self.layers = nn.ModuleList(nn.Conv1d(300, 100, n, padding=n // 2) for n in (3, 4, 5))
        else:
            self.lstm = nn.LSTM(300, 64, batch_first=True, bidirectional=True)
        self.kind, self.head = kind, nn.Linear(300 if kind == "textcnn" else 128, 2)

    def forward(self, ids: Tensor) -> Tensor:
        vectors = F.dropout1d(self.words(ids).mT, 0.3, self.training)
        if self.kind == "textcnn":
            pooled = torch.cat([F.mish(each(vectors)).max(dim=2).values for each in self.layers], 1)
        else:  # Packing would be more exact, and slower.
            pooled = self.lstm(vectors.mT)[0].max(dim=1).values
        return self.head(F.dropout(pooled, 0.5 if self.kind == "textcnn" else 0.3, self.training))


def words(text: str) -> list[str]:
    return WORD.findall(MENTION.sub("@user", LINK.sub("http", text)).lower())


def padded(rows: list[list[int]]) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([row + [0] * (longest - len(row)) for row in rows])


def predictor(model: Model, index: dict[str, int]):
    @torch.inference_mode()
    def predict(texts: list[str]) -> list[int]:
        rows = [[index.get(word, 0) for word in words(text)][:128] or [0] for text in texts]
        batches = (padded(rows[start : start + 64]) for start in range(0, len(rows), 64))
        return torch.cat([model.eval()(batch).argmax(dim=1) for batch in batches]).tolist()

    return predict


def fit(kind: str, train: str, val: str, vectors: str, epochs: int, out: str) -> dict:
    texts, labels = read(train)
    known = np.load(vectors)
    found = dict(zip(known["words"].tolist(), known["table"], strict=True))
    split = list(map(words, texts))
    index = {word: n for n, word in enumerate(dict.fromkeys(w for row in split for w in row), 1)}
    table = np.stack([found.get(word, np.zeros(300, "f4")) for word in ["", *index]])
    rows, targets = (
        [[index[word] for word in row] or [0] for row in split],
        torch.tensor(list(map(int, labels))),
    )
    torch.manual_seed(0)
    model = Model(kind, torch.from_numpy(table))
    optimizer = torch.optim.AdamW(
        model.parameters(), 2e-3 if kind == "textcnn" else 3e-3, fused=True
    )
    started, scores = time.perf_counter(), []
    for _ in range(epochs):
        for batch in torch.randperm(len(rows)).split(64):
            logits = model.train()(padded([rows[n] for n in batch.tolist()]))
            F.cross_entropy(logits, targets[batch]).backward()
            optimizer.step()
            optimizer.zero_grad()
        scores.append(accuracy(predictor(model, index)(read(val)[0]), read(val)[1]))
        if scores[-1] == max(scores):
            torch.save([index, model.state_dict()], out)
    return {"seconds": time.perf_counter() - started, "accuracy": max(scores)}


def predict(kind: str, saved: str, texts: str, val: str | None = None) -> dict:
    index, weights = torch.load(Path(saved))
    model = Model(kind, weights["words.weight"])
    model.load_state_dict(weights)
    return time_prediction(predictor(model, index), texts, val)


if __name__ == "__main__":
    main(globals())
