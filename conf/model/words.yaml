# @package _global_
# tfidf on single words alone: the fastest model.
defaults:
  - tfidf
  - _self_

name: words

ngrams:
  words: [1, 1]
  chars: null
  min_texts: 1
