"""Servers of a test's own, on loopback: Redis, a git remote with a password, a webhook."""

import base64
import json
import os
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import SimpleQueue

from .programs import need


class Redis:
    """It saves nothing, so a restart loses every message."""

    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"redis://:hunter2@127.0.0.1:{port}/0"
        self._command = [need("redis-server"), "--bind", "127.0.0.1", "--port", str(port)]
        self._command += ["--dir", str(folder), "--save", "", "--requirepass", "hunter2"]

    def start(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.PIPE, text=True)
        assert any("Ready to accept" in line for line in self._process.stdout)

    def kill(self):
        with self._process:
            self._process.kill()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()


class _Loopback:
    """Answers each request with `self.answer(request, body)`: a status, headers and a body."""

    def __enter__(self):
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, headers, content = owner.answer(self, body)
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

            do_GET = do_POST

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class WebhookServer(_Loopback):
    def __init__(self):
        self.status = 200
        self.texts = []
        self.arrivals = SimpleQueue()

    @property
    def url(self):
        return f"http://{self.host}/services/hunter2"

    def answer(self, request, body):
        if self.status == 200:
            self.texts.append(json.loads(body)["text"])
            self.arrivals.put(self.texts[-1])
        return self.status, {"Location": "/elsewhere"}, b""


class GitServer(_Loopback):
    """git's own HTTP backend over the bare repositories in `folder`."""

    def __init__(self, folder):
        self._folder = folder
        self.down = False
        self.loses_push_replies = False
        self.asked = threading.Event()
        # While it is clear, requests hang.
        self.answering = threading.Event()
        self.answering.set()

    def url(self, name, password="hunter2"):
        return f"http://me:{password}@{self.host}/{name}"

    def answer(self, request, body):
        self.asked.set()
        self.answering.wait()
        if self.down:
            return 503, {}, b""
        if request.headers["Authorization"] != "Basic " + base64.b64encode(b"me:hunter2").decode():
            return 401, {"WWW-Authenticate": 'Basic realm="git"'}, b""
        head, _, content = self._backend(request, body).partition(b"\r\n\r\n")
        if self.loses_push_replies and request.path.endswith("/git-receive-pack"):
            return 502, {}, b""
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return int(headers.pop("Status", "200")[:3]), headers, content

    def _backend(self, request, body):
        path, _, query = request.path.partition("?")
        env = os.environ | {
            "GIT_PROJECT_ROOT": str(self._folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "me",
            "REQUEST_METHOD": request.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": request.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": request.headers.get("Content-Encoding", ""),
        }
        return subprocess.run(
            ["git", "http-backend"], input=body, env=env, capture_output=True
        ).stdout

    def __exit__(self, *_):
        self.answering.set()
        super().__exit__()
