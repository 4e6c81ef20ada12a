"""Failures that a user can act on. Their message names the cause and is shown as it is."""


class MemvetError(Exception):
    """Wrong usage, bad input, or something that could not be checked."""

    exit_code = 2


class Refused(MemvetError):
    """A well-formed change that a rule forbids. Nothing was written."""

    exit_code = 1


class Unreadable(MemvetError):
    """One file's content cannot be had: it is too large, or absent from this clone."""

    path = ""
