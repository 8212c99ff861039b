"""The audio reasoning competition on the site."""
