budget: 10m           # such as 90s, 10m or 2h
max_latency_ms: null  # for one text, on this machine
max_size_mb: null
out: null             # null is a new folder under runs/

# From the weakest to the strongest, as far as that can be told without the data.
#   language  english, other or any
#   cost      microseconds to train on one token once, on one core of 80 GFLOPS
#   setup     seconds that do not depend on the data: imports, loading, export
#   size      the least megabytes of its saved model
candidates:
  words: {keys: model=words, language: any, cost: 4, setup: 2, size: 0}
  tfidf: {keys: model=tfidf, language: any, cost: 25, setup: 1, size: 0}
  textcnn: {keys: model=textcnn vectors=corpus, language: other, cost: 60, setup: 8, size: 1}
  lstm: {keys: model=lstm vectors=encoder, language: english, cost: 40, setup: 10, size: 47}
  minilm: {keys: model=minilm, language: english, cost: 850, setup: 14, size: 35}
  multilingual-minilm:
    keys: model=minilm model.name=sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 model.lr=2e-4
    language: other
    cost: 1700
    setup: 30
    size: 220
  roberta: {keys: model=roberta, language: english, cost: 5100, setup: 30, size: 165}
  xlm-roberta:
    keys: model=roberta model.name=FacebookAI/xlm-roberta-base
    language: other
    cost: 5100
    setup: 55
    size: 480
