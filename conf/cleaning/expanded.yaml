# English tweets, rewritten in the ordinary words that pretrained vectors and encoders know.
defaults:
  - _options
  - _self_

steps:
  - repair_unicode
  - decode_entities
  - drop_html_tags
  - shorten_links
  - shorten_mentions
  - split_hashtags
  - name_emoji
  - name_emoticons
  - shorten_stretched
  - expand_contractions
  - expand_abbreviations
  - lower
  - collapse_spaces
