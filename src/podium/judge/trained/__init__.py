"""Podium's own judge: two small language models, and a head trained on features from them."""
