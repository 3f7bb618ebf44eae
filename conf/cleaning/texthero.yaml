# The steps of texthero's clean(), in its order.
steps: [lower, drop_numbers, drop_punctuation, transliterate, drop_nltk_stop_words, collapse_spaces]
