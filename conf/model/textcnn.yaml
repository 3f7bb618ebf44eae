# @package _global_
defaults:
  - override /cleaning: tweet_lower
  - override /vectors: fasttext

name: textcnn

model:
  _target_: tweetclf.models.textcnn.TextCNN
  filters: 100
  kernels: [3, 4, 5]
  spatial_dropout: 0.3
  dropout: 0.5
  lr: 2e-3
  weight_decay: 0.01
  warmup: 0.1
  decay: true

search:
  space:
    model:
      lr: {low: 5e-4, high: 1e-2, log: true}
      spatial_dropout: {low: 0.0, high: 0.5}
      dropout: {low: 0.1, high: 0.7}
      filters: [50, 100, 200]
    vectors:
      frozen: [false, true]
