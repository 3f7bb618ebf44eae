# @package _global_
# Plain Adam at a constant rate, for a fixed number of epochs.
defaults:
  - _classic
  - _self_

model:
  weight_decay: 0.0
  warmup: 0.0
  decay: false
schedule:
  patience: null
trainer:
  gradient_clip_val: null
