run: null          # a run's folder, or the model/ folder from one
input: null        # a CSV or TSV file of texts
text: null         # or one text
output: null       # a .csv or .tsv file; null is standard output
submission: false  # true writes only the id and the label, as Kaggle wants
data:
  text: null       # columns, by name or by position from 1; null finds them
  id: null
  encoding: null   # null detects it
  sep: null        # null detects it
