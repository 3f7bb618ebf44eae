_target_: tweetclf.training.tracking.Tracker
