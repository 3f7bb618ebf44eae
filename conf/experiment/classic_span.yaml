# @package _global_
defaults:
  - _classic_neural
  - _self_
  - override /task: span
  - override /model: bert

name: classic_span
model:
  frozen_layers: 0
  lr: 3e-5
data:
  max_length: 128
  batch_size: 32
trainer:
  max_epochs: 2
