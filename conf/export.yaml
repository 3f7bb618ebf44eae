run: null     # the run's folder; its checkpoint and its data files must still be there
output: null  # a new folder
fold: 1       # of a cross-validated run
