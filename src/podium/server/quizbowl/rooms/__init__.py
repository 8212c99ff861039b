"""The play room, where people play quiz bowl with and against the systems' recorded runs."""
