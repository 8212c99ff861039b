"""Putting a benchmark's items to a contestant, and keeping what it says."""
