"""Models that an organiser serves to entries: their settings, their client and the gateway."""
