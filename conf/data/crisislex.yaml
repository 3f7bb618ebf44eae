# @package _global_
data:
  name: crisislex
  task: relevance  # or informativeness, type, source
