_target_: tweetclf.vectors.sources.encoder_table
name: sentence-transformers/all-MiniLM-L6-v2
frozen: true
min_coverage: 0.7
