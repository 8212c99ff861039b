"""Each competition's Rules page: the organiser's own text, and the settings in words."""
