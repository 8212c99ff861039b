"""Measurements that the tools share. Each is made once for a clip, and none is put into words."""
