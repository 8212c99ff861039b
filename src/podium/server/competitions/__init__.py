"""Competition files: their format, their presets, and loading them into the site."""
