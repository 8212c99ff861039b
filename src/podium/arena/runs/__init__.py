"""Asking the questions, and keeping the record."""
