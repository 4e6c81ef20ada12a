"""The queue of refresh tasks, and delivery of approved changes into git."""
