"""Working the queue with a headless assistant."""
