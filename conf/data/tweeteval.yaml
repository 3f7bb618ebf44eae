# @package _global_
data:
  name: tweeteval
  task: emotion  # or emoji, hate, irony, offensive, sentiment, stance, stance_abortion, ...
  positive: ${oc.select:official.${data.task}.positive,null}

metric: ${oc.select:official.${data.task}.metric,macro_f1}

# The tasks whose official metric is not macro F1.
official:
  irony: {metric: f1, positive: irony}
  sentiment: {metric: macro_recall}
  stance: &stance {metric: f1, positive: [against, favor]}
  stance_abortion: *stance
  stance_atheism: *stance
  stance_climate: *stance
  stance_feminist: *stance
  stance_hillary: *stance
