"""What an entry brings, and its size by the rules."""
