defaults:
  - _options
  - _self_

steps: [normalise_unicode]
