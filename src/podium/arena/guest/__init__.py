"""Programs that run beside an entry, where Podium itself cannot be imported."""
