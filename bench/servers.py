"""The servers that are measured, each on the first core, and wrk on the second."""

import gzip
import http.client
import itertools
import os
import shutil
import socket
import sqlite3
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

HERE = Path(__file__).resolve().parent
FIRST_CORE = ["taskset", "-c", "0"]
CONNECTIONS = 64
rounds = itertools.count()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@dataclass
class Load:
    requests: int
    rate: float
    p99_ms: float


def wrk(port: int, paths: Path, seconds: int, mode: str = "") -> Load:
    command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "-s", str(HERE / "readers.lua")]
    arguments = [f"http://127.0.0.1:{port}", "--", str(paths), str(next(rounds)), mode]
    output = subprocess.check_output(command + arguments, text=True)
    requests, microseconds, p99, errors = map(int, output.split("RESULT")[1].split())
    assert errors == 0, f"{errors} requests failed"
    return Load(requests, requests / microseconds * 1e6, p99 / 1000)


class Client:
    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port)
        self.cookie = ""
        self.milliseconds = 0.0

    def send(self, path: str, form: dict[str, str] | None = None, address: str = "") -> bytes:
        """Returns the body as it was sent, and notes how long it took."""
        headers = {"Accept-Encoding": "gzip", "Cookie": self.cookie, "X-Forwarded-For": address or "9.9.9.9"}
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        body = None if form is None else urlencode(form)
        started = time.perf_counter()
        self.connection.request("GET" if form is None else "POST", path, body, headers)
        response = self.connection.getresponse()
        answer = response.read()
        self.milliseconds = (time.perf_counter() - started) * 1000
        assert response.status in (200, 301, 303), f"{path}: {response.status}"
        assert not response.getheader("Location", "").startswith("/login"), f"{path}: not signed in"
        if form and path == "/login":
            self.cookie = "; ".join(c.split(";")[0] for c in response.headers.get_all("Set-Cookie", []))
        return answer

    def read(self, path: str, address: str) -> None:
        """As a browser, so that it is a click."""
        agent = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
        headers = {"User-Agent": agent, "X-Forwarded-For": address, "Accept-Encoding": "gzip"}
        self.connection.request("GET", path, None, headers)
        response = self.connection.getresponse()
        assert response.read() and response.getheader("X-Click") == "counted"

    def time(self, path: str, form: dict[str, str] | None = None, address: str = "") -> float:
        self.send(path, form, address)
        return self.milliseconds


class Blog:
    """On MySQL with Redis if their addresses are given, and otherwise on the embedded store."""

    def __init__(self, binary: Path, folder: Path, servers: tuple[str, str] | None) -> None:
        self.binary, self.folder, self.port, self.servers = binary, folder, free_port(), servers
        self.env = {"HOTPRESS_DATA": str(folder), "HOTPRESS_LISTEN": f"127.0.0.1:{self.port}", "TZ": "UTC"}
        self.env["PATH"] = os.environ["PATH"]
        if servers:
            self.sql(f"CREATE DATABASE {folder.name}", database="")
            self.env |= {"DATABASE_URL": f"{servers[0]}/{folder.name}", "REDIS_URL": servers[1]}
        self.command("user", "add", "admin", "--role", "admin", "--password-stdin")
        self.command("settings", "moderation", "none")

    def sql(self, statement: str, database: str | None = None) -> str:
        if not self.servers:
            with sqlite3.connect(self.folder / "hotpress.sqlite", timeout=30) as connection:
                return str((connection.execute(statement).fetchone() or [""])[0])
        server = urlsplit(self.servers[0])
        client = ["mysql", "--no-defaults", "-N", "-h127.0.0.1", f"-P{server.port}", "-uhotpress"]
        client += [f"-D{self.folder.name}"] if database is None else []
        env = os.environ | {"MYSQL_PWD": server.password or ""}
        return subprocess.check_output(client + ["-e", statement], env=env, text=True).strip()

    def command(self, *arguments: str) -> tuple[float, float]:
        """Returns its seconds and its peak megabytes."""
        started = time.perf_counter()
        # A child of this process would inherit its peak.
        command = ["time", "-f", "%M", *FIRST_CORE, str(self.binary), *arguments]
        done = subprocess.run(command, env=self.env, input=b"benchmark\n", capture_output=True)
        assert done.returncode == 0, done
        return time.perf_counter() - started, int(done.stderr.split()[-1]) / 1000

    def start(self) -> float:
        """Returns the seconds until the index is served."""
        started = time.perf_counter()
        self.process = subprocess.Popen([*FIRST_CORE, self.binary], env=self.env, stdout=subprocess.DEVNULL)
        while self.process.poll() is None:
            try:
                Client(self.port).send("/")
                return time.perf_counter() - started
            except ConnectionError:
                time.sleep(0.005)
        raise RuntimeError("hotpress did not start")

    def settle(self) -> float:
        """Serves until the search index is built and the fortnights are summed. Returns the peak."""
        self.start()
        meta = self.folder / "search/meta.json"
        unsummed = ("SELECT COUNT(*) FROM ledger_days WHERE day < (SELECT day - day % 14 FROM site) "
                    "AND day >= (SELECT COALESCE(MAX(day), 0) + 14 FROM ledger_fortnights)")
        while f' {self.sql("SELECT edited FROM site")}"' not in meta.read_text() or int(self.sql(unsummed)):
            time.sleep(2)
        peak = self.peak()
        self.stop()
        return peak

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def restart(self) -> float:
        self.stop()
        return self.start()

    def admin(self) -> Client:
        client = Client(self.port)
        client.send("/login", {"name": "admin", "password": "benchmark"})
        return client

    def clicks(self) -> int:
        time.sleep(1.5)
        return int(self.sql("SELECT clicks FROM ledger_totals WHERE article_id = 0"))

    def megabytes(self, name: str) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{name}:")[1].split()[0]) / 1000

    def peak(self) -> float:
        return self.megabytes("VmHWM")

    def memory(self) -> str:
        whole, files = self.megabytes("VmRSS"), self.megabytes("RssFile")
        return f"{whole:.0f} MB resident, of which {files:.0f} MB are mapped files"


@contextmanager
def every(seconds: float, blog: Blog, act: Callable[[Client, int], None]) -> Iterator[None]:
    done, client, started = threading.Event(), Client(blog.port), time.monotonic()

    def repeat() -> None:
        for number in itertools.count():
            if done.wait(started + number * seconds - time.monotonic()):
                return
            act(client, number)

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
        assert thread.is_alive(), "the traffic beside the load has failed"
    finally:
        done.set()
        thread.join()


class Nginx:
    """One worker serving hotpress's own gzipped pages: plainly on one port, and counting on another."""

    def __init__(self, folder: Path, blog: Blog, paths: list[str], redis_url: str) -> None:
        client, self.redis = Client(blog.port), urlsplit(redis_url)
        shutil.rmtree(folder, ignore_errors=True)
        for path in paths:
            file = folder / f"pages{path}.gz"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(client.send(path))
            gzip.decompress(file.read_bytes())
        self.plain, self.counting = free_port(), free_port()
        scratch = " ".join(f"{k}_temp_path {k};" for k in "client_body proxy fastcgi uwsgi scgi".split())
        (folder / "nginx.conf").write_text(f"""
            load_module /usr/lib/nginx/modules/ndk_http_module.so;
            load_module /usr/lib/nginx/modules/ngx_http_lua_module.so;
            daemon off; master_process off; pid nginx.pid; events {{}}
            http {{
                {scratch} access_log off; sendfile on; tcp_nopush on; keepalive_requests 100000000;
                open_file_cache max=2000; root pages; default_type text/html; gzip_static always;
                server {{ listen 127.0.0.1:{self.plain}; }}
                server {{
                    listen 127.0.0.1:{self.counting};
                    set $redis_port {self.redis.port}; set $redis_password {self.redis.password};
                    location ~ ^/article/(?<article>[0-9]+) {{ access_by_lua_file {HERE}/count.lua; }}
                }}
            }}""")
        command = ["nginx", "-p", str(folder), "-c", "nginx.conf", "-e", "error.log"]
        self.process = subprocess.Popen(FIRST_CORE + command)
        time.sleep(0.5)

    def clicks(self) -> int:
        command = ["redis-cli", "-p", str(self.redis.port), "zrange", "nginx:clicks", "0", "-1", "withscores"]
        env = os.environ | {"REDISCLI_AUTH": self.redis.password or ""}
        return sum(map(int, subprocess.check_output(command, env=env).split()[1::2]))

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()
