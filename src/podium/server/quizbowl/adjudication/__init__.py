"""People's decisions on guesses: the desk, protests and the public log."""
