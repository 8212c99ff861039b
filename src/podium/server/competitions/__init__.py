"""Competitions and their phases, their files, and what a kind of competition provides."""
