_target_: tweetclf.training.tracking.WandbTracker
mode: null     # null is offline, unless WANDB_MODE or a sweep agent says otherwise
project: null  # null is WANDB_PROJECT, or else tweetclf
entity: null
predictions: false  # true also logs the table of predictions, which holds the texts
