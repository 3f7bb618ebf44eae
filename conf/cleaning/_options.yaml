language: en       # a two-letter code, for lower, name_emoji, stem_snowball and lemmatise
abbreviations: {}  # more for expand_abbreviations: a mapping, or a file of two columns
