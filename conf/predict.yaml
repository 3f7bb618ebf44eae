run: null          # a run's folder, or the model/ folder from one
input: null        # a file, folder or glob of texts; - is standard input
text: null         # or one text, with extra.NAME= for each other column that the model reads
output: null       # a .csv, .tsv, .jsonl, .json, .parquet or .xlsx file; null prints CSV
submission: false  # true writes only the id and the label, as Kaggle wants
keep: null         # true also writes all of the input's columns, as top and collapse do
explain: false     # true adds each word's effect
unsure: null       # adds a column that marks answers whose probability is below this
class: null        # for the next three keys; null is the model's positive class
recall: null       # lowers or raises that class's threshold to find this share of it
precision: null    # or so that this share of its predictions is right
top: null          # keeps this many rows: the likeliest of that class
label_next: null   # or this many of the least sure, in a file to label and train on
collapse: null     # true keeps one of each group of near-duplicates, as top and label_next do
data:
  text: null       # columns, by name or by position from 1; null finds them
  id: null
  extra: null
  encoding: null   # null detects it
  sep: null        # null detects it
  sheet: null      # of a workbook; null is the one that holds the rows
