"""Podium's own contestants for the audio reasoning competition."""
