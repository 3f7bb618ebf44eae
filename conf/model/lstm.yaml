# @package _global_
defaults:
  - override /cleaning: tweet_lower
  - override /vectors: glove

name: lstm

model:
  _target_: tweetclf.models.lstm.LSTM
  hidden: 64
  layers: 1
  bidirectional: true
  pooling: max  # or mean, last
  spatial_dropout: 0.3
  dropout: 0.3
  recurrent_dropout: 0.0
  lr: 3e-3
  weight_decay: 0.01
  warmup: 0.1
  decay: true

search:
  space:
    model:
      lr: {low: 5e-4, high: 1e-2, log: true}
      spatial_dropout: {low: 0.0, high: 0.5}
      dropout: {low: 0.1, high: 0.7}
      hidden: [32, 64, 128]
      pooling: [max, mean, last]
    vectors:
      frozen: [false, true]
