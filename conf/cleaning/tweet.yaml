defaults:
  - _options
  - _self_

steps:
  - decode_entities
  - shorten_links
  - shorten_mentions
  - collapse_spaces
