"""What memvet says to assistants, one Markdown file a text."""

from importlib.resources import files


def read(*names: str) -> str:
    return "".join((files(__name__) / f"{name}.md").read_text("utf-8") for name in names)
