"""The one way to a model: an endpoint, or a download from the hub."""
