# The steps of texthero's clean(), in its order. The last also collapses spaces.
defaults:
  - _options
  - _self_

steps:
  - lower
  - drop_numbers
  - drop_ascii_punctuation
  - transliterate
  - drop_nltk_stop_words
