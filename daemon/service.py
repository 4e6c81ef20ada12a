"""The daemon, put together from its parts."""

from datetime import UTC, datetime

from .agent import ScheduledAgent
from .events import log
from .http import listen, origin_of, serving
from .lifetime import TICK_SECONDS, Lifetime, lifetime_of
from .ownership import announce
from .registry import Registry, open_registry
from .settings import DaemonSettings
from .timetable import Timetable
from .web.app import create_app
from .web.links import sign_in_link
from .webhook import Webhook

_WEBHOOK_SECONDS = 5


def run_daemon(settings: DaemonSettings, branch: str | None) -> None:
    with open_registry(settings, branch) as registry, lifetime_of(registry) as lifetime:
        subject = _subject(registry)
        timetable = _schedule(registry, lifetime)
        origin = _serve(registry, lifetime)
        if not settings.redis:
            lifetime.start_workers()
        link = None if registry.team else sign_in_link(registry, origin)
        log.info("ready", **subject, url=origin, public_url=registry.public_url, sign_in=link)
        timetable.start()
        lifetime.run(f"serving at {registry.url()}")


def _subject(registry: Registry) -> dict[str, object]:
    if registry.team:
        workers = "memvet worker" if registry.settings.redis else "in this process"
        return {"repositories": len(registry.repositories), "workers": workers}
    (served,) = registry.repositories.values()
    with served.open() as queue:
        return {"folder": served.folder, "branch": queue.tracked_branch()}


def _schedule(registry: Registry, lifetime: Lifetime) -> Timetable:
    settings, now = registry.settings, datetime.now(UTC)
    timetable = Timetable(registry, now)
    lifetime.repeat("timetable", timetable.tick, TICK_SECONDS, vital=True)
    if settings.agent:
        lifetime.repeat("agent", ScheduledAgent(registry, settings.agent, now).tick, TICK_SECONDS)
    return timetable


def _serve(registry: Registry, lifetime: Lifetime) -> str:
    settings = registry.settings
    listener = lifetime.parts.enter_context(listen(settings))
    origin = origin_of(settings.host, listener.getsockname()[1])
    announce(registry.state, origin)
    page = serving(create_app(registry, origin), listener)
    registry.pulse.watch("review page", lifetime.parts.enter_context(page))
    if settings.webhook:
        webhook = Webhook(
            settings.webhook, registry.store, [*registry.repositories], registry.url()
        )
        lifetime.repeat("webhook", webhook.tick, _WEBHOOK_SECONDS)
    return origin
