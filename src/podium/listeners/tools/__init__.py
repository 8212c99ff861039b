"""What the agent hears with. Each tool is a small class behind `evidence.Tool`."""
