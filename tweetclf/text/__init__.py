"""Cleaning steps and tokenizers, shared by training and prediction."""
