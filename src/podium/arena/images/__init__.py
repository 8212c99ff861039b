"""Container images as entries: `docker save` and OCI archives, with no Docker."""
