defaults:
  - _options
  - _self_

steps: []
