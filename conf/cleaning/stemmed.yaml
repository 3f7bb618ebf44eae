# The classic bag of English stems.
defaults:
  - _options
  - _self_

steps:
  - decode_entities
  - normalise_unicode
  - drop_html_tags
  - drop_links
  - drop_retweet_marks
  - drop_mentions
  - lower
  - expand_contractions
  - drop_stop_words
  - letters_only
  - stem_snowball
  - collapse_spaces
