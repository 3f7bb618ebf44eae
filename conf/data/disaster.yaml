# @package _global_
# Kaggle, "Natural Language Processing with Disaster Tweets". Its test file gets a submission.
data:
  name: disaster
