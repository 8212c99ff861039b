"""The competition site and its workers. Its public surface is its commands and its routes."""
