_target_: tweetclf.vectors.sources.pretrained
member: null       # the file to take from a zip of several, unless `dim` chooses
path: null         # a file to read in place of the download
dim: null
max_words: 200000  # how many words to read from the top of the file; null reads all
keep_words: 50000  # how many of the most frequent to save with the model, seen in training or not
frozen: false
standardise: true  # centres and scales them, so that one learning rate suits every source
min_coverage: 0.3  # training stops if a smaller share of the texts' words has a vector
