# @package _global_
defaults:
  - bert
  - _self_

name: roberta

model:
  name: FacebookAI/roberta-base

schedule:
  steps: 300
