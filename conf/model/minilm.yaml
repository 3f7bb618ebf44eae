# @package _global_
defaults:
  - bert
  - _self_

name: minilm

model:
  name: sentence-transformers/all-MiniLM-L6-v2
  lr: 3e-4

schedule:
  steps: 400
  min_epochs: 2

search:
  space:
    model:
      lr: {low: 5e-5, high: 6e-4, log: true}
