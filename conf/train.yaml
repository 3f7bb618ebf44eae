# A model's file chooses its own vectors, cleaning, batches and schedule. A task or recipe may differ.
defaults:
  - _self_
  - logger: wandb
  - cleaning: tweet
  - vectors: fasttext
  - data: null
  - model: textcnn
  - task: single_label
  - experiment: null

data:
  path: null      # a file, folder or glob; null is the built-in sample
  val: null       # a validation file, in place of split.val
  test: null      # a file that is scored once, or gets a submission if it has no labels
  name: null      # set by data=, which picks a public data set
  task: null      # of that data set
  dir: null       # where its files are; null downloads them
  text: null      # columns, by name or by position from 1; null finds them
  label: null     # for task=multilabel, also [several, columns]
  id: null
  span: null      # the answer of task=span
  extra: []       # [columns] that the model reads beside the text
  unlabelled: null  # a file of more texts, for vectors=corpus or word2vec, or for a teacher to label
  positive: null  # the class, or [classes], that f1 is about; null is the rarer of two
  encoding: null  # null detects it
  sep: null       # null detects it
  sheet: null     # of a workbook; null is the one that holds the rows
  batch_size: 64
  max_length: 128 # tokens; longer texts are cut

split:
  val: 0.15
  test: 0.0
  folds: 1        # more cross-validates, in place of split.val
  group: null     # a column whose values are held out whole, such as keyword or source_file
  duplicates: together  # ignore lets copies fall on both sides, which inflates scores
  seed: 0         # changes the split; `seed` changes only the training

seed: 0
metric: macro_f1  # chooses the epoch and the thresholds, on validation rows
class_weights: null  # balanced makes every class count the same in the loss
quantise: true    # saves an encoder in 8 bits, if its validation score then holds
teacher: null     # a run that labels data.unlabelled for this one; `tweetclf distil` sets it
out: null         # the run's folder, or a sweep's parent; null is a new one under runs/
resume: false     # true goes on with what is in `out`

decision:         # fitted on the validation rows, and saved with the model
  calibrate: true
  threshold: auto # for the metric; null gives the most probable class; or a number for data.positive

search:
  trials: 0       # more searches the model's `search.space` with Optuna
  workers: 1
  space: {}

# A model's file may change these.
name: model       # what the leaderboard calls it
job: tweetclf.workflows.neural.NeuralJob
ignores: []       # keys that this model does not read, so that mixed sweeps can set them
schedule:         # how long to train, unless trainer.max_epochs says
  steps: 800      # as many epochs as make about this many batches, within the next two limits
  min_epochs: 4
  max_epochs: 30
  patience: auto  # epochs without a better score; auto is 40% of all, and at least 3
  keep: best      # the epoch whose weights are saved: best on validation rows, or last

trainer:          # any other argument of Lightning's Trainer works too
  gpus: auto
  precision: auto
  max_epochs: auto  # auto follows `schedule`
