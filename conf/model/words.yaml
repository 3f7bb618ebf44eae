# @package _global_
# Logistic regression on hashed words: the fastest model.
defaults:
  - override /cleaning: unicode

name: words
job: tweetclf.workflows.estimator.EstimatorJob
ignores: [vectors, trainer, schedule, data.batch_size, data.max_length]

model:
  _target_: sklearn.linear_model.LogisticRegression
  C: 2.0
  max_iter: 1000

hashing:
  min_texts: 1
  max_features: 200000

search:
  space:
    model:
      C: {low: 0.1, high: 100.0, log: true}
    hashing:
      min_texts: [1, 2]
