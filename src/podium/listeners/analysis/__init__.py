"""Signal analysis that the tools share. Each measurement is made once for a clip."""
