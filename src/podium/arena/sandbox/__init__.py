"""Where an entry runs, and what holds it to its limits."""
