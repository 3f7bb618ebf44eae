# Each model's file comes last: it chooses its own vectors, cleaning, batches and schedule.
defaults:
  - _self_
  - logger: wandb
  - cleaning: tweet
  - vectors: fasttext
  - model: textcnn

data:
  path: null      # a CSV or TSV file; null is the built-in sample
  val: null       # a validation file, in place of split.val
  test: null      # a file that is scored once, or gets a submission if it has no labels
  text: null      # columns, by name or by position from 1; null finds them
  label: null
  id: null
  positive: null  # the class that f1 is about, if there are two; null is the rarer
  encoding: null  # null detects it
  sep: null       # null detects it
  max_length: 128 # tokens; longer texts are cut

split:
  val: 0.15
  test: 0.0
  seed: 0         # changes the split; `seed` changes only the training

seed: 0
metric: macro_f1  # or accuracy, f1, loss; chooses the epoch, on validation rows
out: null         # the run's folder, or a sweep's parent; null is a new one under runs/
tokenizer: null   # set by a model that has its own, and so takes no vectors

trainer:          # any other argument of Lightning's Trainer works too
  gpus: auto
  precision: auto
  max_epochs: auto  # auto follows the model's `schedule`
