defaults:
  - corpus
  - _self_

subwords: false
epochs: 30
