# @package _global_
defaults:
  - override /cleaning: tweet_lower
  - override /vectors: glove

model:
  _target_: tweetclf.models.lstm.LSTM
  hidden: 64
  layers: 1
  bidirectional: true
  pooling: max  # or mean, last
  spatial_dropout: 0.2
  dropout: 0.3
  lr: 3e-3
  weight_decay: 0.01
  warmup: 0.1
  decay: true

data:
  batch_size: 64

schedule:
  steps: 1000
  min_epochs: 4
  max_epochs: 30
  patience: auto
