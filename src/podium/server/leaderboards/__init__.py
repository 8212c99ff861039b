"""Scores, boards, awards, finalising and the export."""
