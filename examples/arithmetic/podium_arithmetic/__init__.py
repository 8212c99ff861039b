"""An example competition: sums, marked by exact match."""
