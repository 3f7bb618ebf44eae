_target_: tweetclf.vectors.sources.random
dim: 100
max_words: 200000
frozen: false
seed: ${seed}
