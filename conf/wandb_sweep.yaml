# For W&B Sweeps: `wandb sweep conf/wandb_sweep.yaml`, then the `wandb agent` command it prints.
program: train.py
method: bayes
metric:
  name: val_macro_f1
  goal: maximize
parameters:
  # Add your file here, or the sweep runs on the built-in sample:
  # data.path:
  #   value: train.csv
  model:
    values: [textcnn, lstm]
  model.lr:
    distribution: log_uniform_values
    min: 0.0005
    max: 0.01
  model.dropout:
    min: 0.1
    max: 0.6
  data.batch_size:
    values: [32, 64]
command:
  - ${env}
  - ${interpreter}
  - ${program}
  - ${args_no_hyphens}
