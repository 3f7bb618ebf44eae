defaults:
  - _published
  - _self_

url: https://huggingface.co/stanfordnlp/glove/resolve/main/glove.twitter.27B.zip
member: glove.twitter.27B.100d.txt  # vectors.dim= chooses 25, 50 or 200
