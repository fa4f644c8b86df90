"""Text to tokens with offsets, lemmas and parts of speech."""
