"""Sign-ins, teams, and their registration for competitions."""
