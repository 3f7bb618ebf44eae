# @package _global_
defaults:
  - override /model: minilm

task: span
metric: jaccard

cleaning:
  steps: []  # An answer is a slice of the text as it was written.
