"""What an organiser does across features: loading competitions and running phases."""
