"""Clips whose truth is known because they are made here, and model-written questions on them."""
