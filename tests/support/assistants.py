"""The real MCP client on a real `memvet mcp`, and a repository that gives it work."""

import os
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from .repos import MEMVET

AUTH = '''def refresh_token(client):
    """Swap the client's credentials for new ones."""
    answer = client.post("/session", client.credentials)
    client.credentials = answer.credentials
    return answer
'''
UPLOADS = "## Uploads\n\nCall `refresh_token()` from `src/auth.py` before each upload.\n"
AGENTS = f"# Notes\n\nBe brief.\n\n{UPLOADS}\n## Style\n\nKeep functions short.\n"
RENAMED = {"src/auth.py": AUTH.replace("refresh_token", "renew_session")}


def with_stale_memory(repo):
    """A commit renames the function that one section names. Returns that commit."""
    repo.commit({"src/auth.py": AUTH, "AGENTS.md": AGENTS})
    return repo.commit(RENAMED, "Rename refresh_token")


def with_stale_memories(repo, count):
    """Each of `count` sections names a file that is then deleted."""
    modules = {f"src/part_{n}.py": f"PART_{n} = {n}\n" for n in range(count)}
    notes = "".join(f"## Part {n}\n\nIt lives in `src/part_{n}.py`.\n\n" for n in range(count))
    repo.commit({**modules, "src/main.py": "MAIN = 1\n", "AGENTS.md": notes})
    repo.commit(dict.fromkeys(modules), "Drop the parts")


class Assistant:
    def __init__(self, portal, client):
        self._portal, self.client = portal, client

    def ask(self, method, *args):
        return self._portal.call(getattr(self.client, method), *args)

    def call(self, tool, **arguments):
        result = self.ask("call_tool", tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content

    def refusal(self, tool, **arguments):
        result = self.ask("call_tool", tool, arguments)
        assert result.is_error, result.content
        return result.content[0].text

    def answer(self, claim, action="edit", **more):
        """The arguments of `propose_refresh` for this claim."""
        lease = {"task_id": claim["task_id"], "token": claim["token"]}
        return {**lease, "action": action, "reason": "as the code has it", **more}


@contextmanager
def connected(server, **options):
    client = Client(server, client_info=Implementation(name="test-client", version="1"), **options)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Assistant(portal, client)


def over_stdio(repo, *args, **options):
    server = StdioServerParameters(
        command=MEMVET, args=["mcp", *args], cwd=repo.path, env=dict(os.environ)
    )
    return connected(server, **options)
