"""The pages of the site, by who they are for."""
