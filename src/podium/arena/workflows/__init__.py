"""Workflows: entries that are prompts for served models. None of their text is evaluated."""
