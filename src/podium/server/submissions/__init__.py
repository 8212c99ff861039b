"""Uploads, quotas, and what a team may learn of its submissions."""
