# @package _global_
defaults:
  - _classic
  - _self_
  - override /model: forest

name: classic_forest
cleaning:
  steps: [drop_html_tags, decode_entities, letters_only, lower, drop_nltk_stop_words]
model:
  n_estimators: 100
ngrams:
  max_features: 5000
  weighting: counts
