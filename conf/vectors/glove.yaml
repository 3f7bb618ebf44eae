defaults:
  - _published
  - _self_

url: https://huggingface.co/stanfordnlp/glove/resolve/main/glove.6B.zip
member: glove.6B.100d.txt  # vectors.dim= chooses 50, 200 or 300
