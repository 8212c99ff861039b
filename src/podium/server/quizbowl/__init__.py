"""The quiz bowl competition on the site."""
