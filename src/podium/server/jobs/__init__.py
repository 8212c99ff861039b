"""Evaluating submissions in the background."""
