# @package _global_
defaults:
  - _classic_neural
  - _self_
  - override /model: textcnn
  - override /cleaning: texthero
  - override /vectors: fasttext

name: classic_textcnn
seed: 916
model:
  spatial_dropout: 0.0
  dropout: 0.5
  lr: 0.01
vectors:
  max_words: 10000
  frozen: true
  standardise: false
data:
  max_length: 20
  batch_size: 64
split:
  val: 0.0
trainer:
  max_epochs: 200
