# @package _global_
defaults:
  - override /cleaning: tweet_lower

name: forest
job: tweetclf.workflows.estimator.EstimatorJob
ignores: [vectors, trainer, schedule, data.batch_size, data.max_length]

model:
  _target_: sklearn.ensemble.RandomForestClassifier
  n_estimators: 100
  min_samples_leaf: 1
  max_features: sqrt
  n_jobs: -1
  random_state: ${seed}

ngrams:
  words: [1, 1]
  chars: null
  min_texts: 1
  max_features: 5000
  weighting: counts  # or tfidf

search:
  space:
    model:
      min_samples_leaf: [1, 2, 4]
      max_features: [sqrt, log2]
    ngrams:
      weighting: [counts, tfidf]
