_target_: tweetclf.training.tracking.TensorBoardTracker
