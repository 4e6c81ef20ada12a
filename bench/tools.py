"""CPU time of `memvet mcp`, as a client calls each tool, with 100 tasks and with 10,000.

Each call is about another memory, task or page than those before it. A tool's first call is left
out, since the rows "after an edit" show what a change costs. Linux only.

    uv run python bench/tools.py
"""

import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import anyio
from mcp import Client, StdioServerParameters
from processes import MEMVET
from queues import Checkout, compare

RUNS = 9
Arguments = Callable[[int], dict[str, Any]]


def server_milliseconds() -> float:
    """With the git processes that it has run. The server is this process's only child."""
    listed = "".join(path.read_text() for path in Path("/proc/self/task").glob("*/children"))
    (server,) = listed.split()
    ticks = Path(f"/proc/{server}/stat").read_text().rpartition(")")[2].split()[11:15]
    return 1000 * sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


class Session:
    def __init__(self, client: Client) -> None:
        self._client = client
        self.figures = {"start-up": server_milliseconds()}

    async def time(self, tool: str, arguments: Arguments, case: str = "") -> list[Any]:
        results = [await self._call(tool, arguments(0))]
        start = server_milliseconds()
        results += [await self._call(tool, arguments(n)) for n in range(1, RUNS + 1)]
        self.figures[f"{tool} {case}"] = (server_milliseconds() - start) / RUNS
        return results

    async def _call(self, tool: str, arguments: dict[str, Any]) -> Any:
        result = await self._client.call_tool(tool, arguments)
        if result.is_error:
            raise SystemExit(f"{tool} failed: {result.content}")
        return result.structured_content


async def read(session: Session, checkout: Checkout) -> None:
    def after_edit(turn: int) -> dict[str, Any]:
        checkout.edit_source(turn)
        return {"path": "part0/main.py"}

    await session.time("list_refresh_tasks", lambda n: {"page": n % 5 + 1})
    await session.time("read_memory", lambda n: {"memory": f"Step {n}"})
    await session.time("search_memories", lambda n: {"query": f"{n + 10}"}, "rare word")
    await session.time("search_memories", lambda n: {"query": f"step {n + 20}"}, "common word")
    await session.time("get_context", lambda n: {"path": f"part50/{n}.py", "page": n % 3 + 1})
    await session.time("check_memories", lambda n: {"page": n % 4 + 1})
    await session.time("get_context", after_edit, "after an edit")
    await session.time("check_memories", after_edit, "after an edit")


async def refresh(session: Session, _: Checkout) -> None:
    def lease(n: int) -> dict[str, Any]:
        return {"task_id": claims[n]["task_id"], "token": claims[n]["token"], "reason": "It moved."}

    def answer(n: int) -> dict[str, Any]:
        text = claims[n]["memory"]["text"].replace("steps.py", "stages.py")
        return lease(n) | {"action": "edit", "text": text}

    claims = await session.time("claim_refresh_task", lambda _: {})
    await session.time("release_refresh_task", lease)
    claims = await session.time("claim_refresh_task", lambda _: {})
    await session.time("propose_refresh", answer)
    await session.time("request_refresh", lambda n: {"memory": f"Step {n + 30}", "reason": "Odd."})


async def write(session: Session, _: Checkout) -> None:
    def named(n: int) -> dict[str, Any]:
        return {"memory": written[n]["id"], "version": written[n]["version"], "reason": "Old."}

    written = await session.time("write_memory", lambda n: {"title": f"Tip {n}", "body": "Rest."})
    await session.time("update_memory", lambda n: named(n) | {"body": "See `stages.py`."})
    await session.time("delete_memory", lambda n: {"memory": f"Step {n + 40}", "reason": "Old."})


async def measure(checkout: Checkout) -> dict[str, float]:
    parts: list[Callable[[Session, Checkout], Awaitable[None]]] = [read, refresh, write]
    server = StdioServerParameters(command=MEMVET, args=["mcp"], cwd=checkout.folder)
    async with Client(server) as client:
        await client.list_tools()
        session = Session(client)
        for part in parts:
            await part(session, checkout)
    return session.figures


if __name__ == "__main__":
    compare("mean CPU ms", lambda checkout: anyio.run(measure, checkout))
