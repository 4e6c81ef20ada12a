"""Editor hooks. They run at every tool call, so they load no more than `memvet check` does."""
