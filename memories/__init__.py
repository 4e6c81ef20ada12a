"""Memories: their formats, settings, decay, retrieval and writes."""
