"""Results as people read them: terminal tables and a self-contained HTML page."""
