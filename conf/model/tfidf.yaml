# @package _global_
defaults:
  - override /cleaning: tweet_lower

name: tfidf
job: tweetclf.workflows.estimator.EstimatorJob
ignores: [vectors, trainer, schedule, data.batch_size, data.max_length]

model:
  _target_: sklearn.linear_model.LogisticRegression
  C: 2.0
  class_weight: null
  max_iter: 1000

ngrams:
  words: [1, 2]  # the shortest and the longest
  chars: [2, 5]  # or null
  min_texts: 2
  max_features: 200000  # of each kind
  weighting: tfidf      # or counts

search:
  space:
    model:
      C: {low: 0.1, high: 100.0, log: true}
      class_weight: [null, balanced]
    ngrams:
      min_texts: [1, 2, 3]
