import pytest
import torch
from torch import nn

from tweetclf.models.encoder import Encoder
from tweetclf.models.layers import WordTable
from tweetclf.models.lstm import LSTM
from tweetclf.models.textcnn import TextCNN

OPTIMIZER = {"lr": 1e-3, "weight_decay": 0.0, "warmup": 0.0, "decay": False}


def test_lstm_equals_torchs_own_on_packed_sequences():
    torch.manual_seed(0)
    table, lengths = torch.randn(10, 4), torch.tensor([6, 1, 3])
    model = LSTM(2, table, torch.arange(0), 5, 2, True, "last", 0.0, 0.0, **OPTIMIZER)
    reference = nn.LSTM(4, 5, num_layers=2, bidirectional=True, batch_first=True)
    for depth, layer in enumerate(model.layers):
        for direction, suffix in (layer.ahead, ""), (layer.behind, "_reverse"):
            for name, weight in direction.named_parameters():
                getattr(reference, f"{name[:-1]}{depth}{suffix}").data.copy_(weight)
    ids, mask = torch.randint(10, (3, 6)), (torch.arange(6) < lengths[:, None]).long()
    packed = nn.utils.rnn.pack_padded_sequence(table[ids], lengths, True, enforce_sorted=False)
    _, (last, _) = reference(packed)
    torch.testing.assert_close(model(ids, mask), model.head(torch.cat([last[-2], last[-1]], dim=1)))


def test_textcnn_equals_the_textbook_form():
    torch.manual_seed(0)
    table, ids = torch.randn(10, 4) * 5, torch.randint(10, (20, 3))
    model = TextCNN(2, table, torch.arange(0), 8, [3, 4, 5], 0.0, 0.0, **OPTIMIZER)
    features = [
        nn.functional.conv1d(table[ids].mT, c.weight[:, :, 0], c.bias, padding=c.padding[1])[
            ..., :3
        ]
        for c in model.convolutions
    ]
    expected = model.head(nn.functional.mish(torch.cat(features, dim=1)).amax(dim=2))
    torch.testing.assert_close(model(ids, torch.ones_like(ids)), expected)


def test_only_the_tuned_rows_of_a_table_change():
    words, ids = WordTable(torch.ones(4, 2), tuned=torch.tensor([2])), torch.arange(4)
    words(ids).sum().backward()
    torch.optim.SGD(words.parameters(), lr=1).step()
    assert words(ids)[:, 0].tolist() == [1, 1, 0, 1]


@pytest.mark.parametrize(("frozen", "expected"), [(0, "TTT"), ("half", "FFT"), (2, "FFF")])
def test_trainable_encoder_layers_start_in_training_mode(encoder, frozen, expected):
    model = Encoder(2, str(encoder), "mean", frozen, 0.1, **OPTIMIZER)
    parts = [model.encoder.embeddings, *model.encoder.encoder.layer]
    for part, letter in zip(parts, expected, strict=True):
        assert {module.training for module in part.modules()} == {letter == "T"}
        assert {weight.requires_grad for weight in part.parameters()} == {letter == "T"}
