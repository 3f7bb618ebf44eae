# @package _global_
defaults:
  - _classic_neural
  - _self_
  - override /model: bert

name: classic_bert
cleaning:
  steps:
    - drop_links
    - drop_html_tags
    - drop_emoji
    - drop_ascii_punctuation
    - expand_abbreviations
    - collapse_spaces
model:
  pooling: pooler
  frozen_layers: 0
  dropout: 0.0
  lr: 3e-6
data:
  max_length: 128
  batch_size: 32
split:
  val: 0.1
metric: loss
schedule:
  patience: 3
trainer:
  max_epochs: 5
