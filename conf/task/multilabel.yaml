# @package _global_
task: multilabel
