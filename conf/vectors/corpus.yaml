_target_: tweetclf.vectors.sources.corpus
dim: 100
max_words: 200000
epochs: 10
frozen: false
seed: ${seed}
