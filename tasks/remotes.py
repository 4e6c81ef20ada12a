"""A git remote's address, kept apart from its credentials."""

import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, quote, unquote, urlencode, urlsplit

from ..codebase.errors import MemvetError

_USER_INFO = re.compile(r"(?<=://)\S*@")
_SECRET_PARAMETER = re.compile(r"(?i)((?:password|token|secret)=)[^\s&]+")
_SCP_LIKE = re.compile(r"(?:[^/@:]+@)?(?P<host>[^/:]+):(?!//)/?(?P<path>.*)")
_SCHEMES = ("https", "http", "ssh", "git", "file")
# Answering from the environment keeps the password off every command line and out of git's errors.
_HELPER = (
    '!f() { test "$1" = get && printf "username=%s\\npassword=%s\\n" '
    '"$MEMVET_GIT_USER" "$MEMVET_GIT_PASSWORD"; }; f'
)


def redact(text: str) -> str:
    """`text` without the credentials of the URLs in it."""
    return _SECRET_PARAMETER.sub(r"\1***", _USER_INFO.sub("", text))


def split_url(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError:
        # Its own message quotes the part that it stumbled on.
        raise MemvetError("not a URL; percent-encode the punctuation in a password") from None


def is_path(address: str) -> bool:
    return "://" not in address and not _SCP_LIKE.fullmatch(address)


@dataclass(frozen=True)
class Remote:
    # Safe to show and to store.
    address: str
    login: tuple[str, str] | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, url: str) -> "Remote":
        """No error quotes `url`, which may hold a password in any place."""
        if "://" not in url:
            if re.match(r"[^/@]*:[^/]*@", url):
                raise MemvetError("an address with a password must start with https://")
            return cls(url)
        parts = split_url(url)
        if parts.scheme not in _SCHEMES:
            raise MemvetError(f"the address must be a path or use one of {', '.join(_SCHEMES)}")
        if parts.scheme == "file":
            return cls(url)
        if parts.query or parts.fragment or "@" in parts.path:
            raise MemvetError("percent-encode each / ? # and @ in the address's password")
        if not parts.scheme.startswith("http"):
            if parts.password:
                raise MemvetError("only an https address can carry a password; ssh takes a key")
            return cls(url)
        address = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        login = (unquote(parts.username or ""), unquote(parts.password or ""))
        return cls(address, login if any(login) else None)

    @property
    def name(self) -> str:
        path = self.address.rstrip("/").removesuffix(".git").rstrip("/")
        return re.split("[/:]", path)[-1]

    def git_settings(self) -> dict[str, str]:
        settings = {"remote.origin.url": self.address}
        if self.login:
            # For this host alone, so that a redirect elsewhere is not answered.
            parts = urlsplit(self.address)
            settings[f"credential.{parts.scheme}://{parts.netloc}.helper"] = _HELPER
        return settings

    def git_environment(self) -> dict[str, str]:
        return dict(zip(("MEMVET_GIT_USER", "MEMVET_GIT_PASSWORD"), self.login or (), strict=False))

    def pull_request_link(self, branch: str, target: str, forge: str | None = None) -> str | None:
        """Where to open a pull request, if the forge is given or the host's name tells it."""
        if (site := self._site()) is None:
            return None
        host = urlsplit(site).hostname or ""
        forge = forge or next((known for known in ("github", "gitlab") if known in host), None)
        if forge == "github":
            return f"{site}/compare/{quote(target)}...{quote(branch)}?expand=1"
        if forge == "gitlab":
            sides = {"merge_request[source_branch]": branch, "merge_request[target_branch]": target}
            return f"{site}/-/merge_requests/new?{urlencode(sides)}"
        return None

    def _site(self) -> str | None:
        address = self.address.rstrip("/").removesuffix(".git")
        if scp := _SCP_LIKE.fullmatch(address):
            return f"https://{scp['host']}/{scp['path']}"
        parts = urlsplit(address)
        if parts.scheme.startswith("http"):
            return address
        return f"https://{parts.hostname}{parts.path}" if parts.hostname else None
