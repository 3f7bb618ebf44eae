# @package _global_
defaults:
  - _classic_neural
  - _self_
  - override /model: lstm
  - override /vectors: glove

name: classic_lstm
cleaning:
  steps:
    - drop_links
    - drop_html_tags
    - drop_emoji
    - delete_ascii_punctuation
    - lower
    - alphabetic_words
    - drop_nltk_stop_words
model:
  hidden: 64
  layers: 1
  bidirectional: false
  pooling: last
  spatial_dropout: 0.36  # Spatial dropout of 0.2 and input dropout of 0.2 are two such masks in turn.
  recurrent_dropout: 0.2
  dropout: 0.0
  lr: 1e-5
vectors:
  max_words: null
  frozen: true
  standardise: false
data:
  max_length: 50
  batch_size: 4
split:
  val: 0.15
schedule:
  keep: last
trainer:
  max_epochs: 15
