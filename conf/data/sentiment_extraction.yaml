# @package _global_
# Kaggle, "Tweet Sentiment Extraction", as a task of telling the sentiment.
data:
  name: sentiment_extraction
