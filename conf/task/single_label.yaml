# @package _global_
task: single_label
