# @package _global_
# What the tutorials share: the most probable class, of a model that is saved as it was trained.
decision:
  calibrate: false
  threshold: null
quantise: false
