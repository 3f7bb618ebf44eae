defaults:
  - _options
  - _self_

steps:
  - decode_entities
  - normalise_unicode
  - shorten_links
  - shorten_mentions
  - collapse_spaces
