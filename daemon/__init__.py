"""The long-running service: schedule, workers, repository sync and the HTTP app."""
