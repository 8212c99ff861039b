"""The plumbing of every page and API route: access, forms, errors and the base templates."""
