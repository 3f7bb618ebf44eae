# @package _global_
defaults:
  - override /cleaning: tweet

name: bert
ignores: [vectors]

model:
  _target_: tweetclf.models.encoder.Encoder
  name: google-bert/bert-base-uncased  # any hub encoder, or a folder
  pooling: mean        # or max, cls, pooler
  frozen_layers: half  # or a number; 0 trains the embeddings too
  dropout: 0.1
  checkpointing: false # true recomputes layers in the backward pass, to save memory
  lr: 1e-4
  weight_decay: 0.01
  warmup: 0.1
  decay: true

tokenizer:
  _target_: tweetclf.vectors.sources.encoder_tokenizer
  name: ${model.name}
  min_coverage: 0.7  # training stops if the tokenizer knows a smaller share of the texts' words

data:
  batch_size: 32

schedule:
  steps: 200
  min_epochs: 1
  max_epochs: 8

trainer:
  gradient_clip_val: 1.0
  accumulate_grad_batches: 1

search:
  space:
    model:
      lr: {low: 2e-5, high: 2e-4, log: true}
      pooling: [mean, cls]
      frozen_layers: [half, 0]
    data:
      batch_size: [16, 32]
