# @package _global_
defaults:
  - _classic_neural
  - _self_
  - override /model: bert
  - override /cleaning: none

name: classic_bert_large
model:
  name: google-bert/bert-large-uncased
  pooling: cls
  frozen_layers: 0
  dropout: 0.0
  checkpointing: true
  lr: 1e-5
data:
  max_length: 160
  batch_size: 8
trainer:
  accumulate_grad_batches: 2
  max_epochs: 3
