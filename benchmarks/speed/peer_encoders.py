"""BERT-base in Hugging Face's hands, with the best settings that we know."""

import tempfile
import time

import numpy as np
import torch
import transformers as hf
from contender import accuracy, main, read, time_prediction

NAME = "google-bert/bert-base-uncased"
GPU = torch.cuda.is_available()
# Without native support, bf16 is many times slower than fp32.
NATIVE = torch.cpu.get_capabilities()
BF16 = (
    torch.cuda.is_bf16_supported()
    if GPU
    else bool(NATIVE.get("avx512_bf16") or NATIVE.get("amx_bf16"))
)
BATCH = 32


class Clock(hf.TrainerCallback):
    def __init__(self) -> None:
        self.times: list[float] = []

    def on_step_end(self, *_: object, **__: object) -> None:
        if GPU:
            torch.cuda.synchronize()
        self.times.append(time.perf_counter())


def _trainer(train: str, frozen: int = 0, padding: str | bool = False, **settings: object) -> tuple:
    tokenizer = hf.AutoTokenizer.from_pretrained(NAME)
    model = hf.AutoModelForSequenceClassification.from_pretrained(NAME, id2label={0: "0", 1: "1"})
    for module in [model.bert.embeddings, *model.bert.encoder.layer[:frozen]] if frozen else []:
        module.requires_grad_(False)
    texts, labels = read(train)
    encoded = tokenizer(texts, truncation=True, max_length=128, padding=padding)["input_ids"]
    rows = [
        {"input_ids": ids, "attention_mask": [int(n > 0) for n in ids], "label": int(label)}
        for ids, label in zip(encoded, labels, strict=True)
    ]
    quiet = {
        "report_to": [],
        "save_strategy": "no",
        "disable_tqdm": True,
        "dataloader_pin_memory": GPU,
        "use_cpu": not GPU,
    }
    arguments = hf.TrainingArguments(
        tempfile.mkdtemp(), per_device_train_batch_size=BATCH, **quiet, **settings
    )
    return hf.Trainer(model, arguments, train_dataset=rows, processing_class=tokenizer), len(rows)


def _tuned(train: str, frozen: int = 0) -> hf.Trainer:
    return _trainer(
        train,
        frozen,
        bf16=BF16,
        train_sampling_strategy="group_by_length",
        optim="adamw_torch_fused",
        num_train_epochs=2,
        learning_rate=3e-5,
        warmup_steps=0.1,
        weight_decay=0.01,
    )[0]


def finetune(train: str, val: str, out: str) -> dict:
    trainer = _tuned(train)
    trainer.train()
    trainer.save_model(out)
    texts, gold = read(val)
    return {"accuracy": accuracy(_sorted(trainer.model, trainer.processing_class, texts), gold)}


def throughput(train: str) -> dict:
    """With the same six layers trained as ours."""
    return {"seconds": _tuned(train, frozen=6).train().metrics["train_runtime"]}


def example_script(train: str) -> dict:
    """Every step pads to the same size, so three epochs are extrapolated from the last steps."""
    trainer, rows = _trainer(
        train, padding="max_length", max_steps=20 if GPU else 2, learning_rate=2e-5
    )
    trainer.add_callback(clock := Clock())
    trainer.train()
    return {"seconds": float(np.median(np.diff(clock.times))) * 3 * rows / BATCH}


def pipeline(model: str, texts: str, val: str | None = None) -> dict:
    classify = hf.pipeline(
        "text-classification", model, batch_size=BATCH, truncation=True, max_length=128
    )
    return time_prediction(lambda inputs: [each["label"] for each in classify(inputs)], texts, val)


def sorted_torch(model: str, texts: str, val: str | None = None) -> dict:
    dtype = torch.bfloat16 if BF16 else torch.float32
    loaded = hf.AutoModelForSequenceClassification.from_pretrained(model, dtype=dtype)
    loaded, tokenizer = loaded.to("cuda" if GPU else "cpu"), hf.AutoTokenizer.from_pretrained(model)
    return time_prediction(lambda inputs: _sorted(loaded, tokenizer, inputs), texts, val)


@torch.inference_mode()
def _sorted(
    model: hf.PreTrainedModel, tokenizer: hf.PreTrainedTokenizerBase, texts: list[str]
) -> list[int]:
    ids = tokenizer(texts, truncation=True, max_length=128)["input_ids"]
    order, labels = np.argsort(list(map(len, ids))), np.zeros(len(ids), int)
    for rows in np.array_split(order, -(-len(order) // BATCH)):
        batch = tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="pt")
        labels[rows] = model.eval()(**batch.to(model.device)).logits.argmax(dim=1).cpu()
    return labels.tolist()


if __name__ == "__main__":
    main(globals())
