run: null          # a run's folder, or the model/ folder from one
input: null        # a file, folder or glob of texts; - is standard input
text: null         # or one text
output: null       # a .csv, .tsv, .jsonl, .json, .parquet or .xlsx file; null prints CSV
submission: false  # true writes only the id and the label, as Kaggle wants
keep: false        # true also writes all of the input's columns
data:
  text: null       # columns, by name or by position from 1; null finds them
  id: null
  encoding: null   # null detects it
  sep: null        # null detects it
  sheet: null      # of a workbook; null is the one that holds the rows
