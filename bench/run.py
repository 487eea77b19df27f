"""Measures hotpress beside nginx, and prints medians and ratios. Run it by scripts/bench."""

import argparse
import itertools
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date, timedelta
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import quote

from corpus import Corpus
from servers import CONNECTIONS, Blog, Client, Load, Nginx, wrk

LISTS = ["/index", "/tag/tag1", "/feed.xml", "/article/hotRank"]
BROWSED = [
    "/?page=9", "/tags", "/archive", "/hot?period=week", "/sitemap.xml", "/api/articles", "/search?q=ba",
    "/article/9", "/comments/9?page=40", "/create", "/edit/5", "/edit/5/revisions", "/admin/articles",
    "/admin/articles?q=ba", "/admin/comments?show=approved", "/admin/rankings", "/admin/rankings/5",
    "/admin/rankings.csv", "/admin/trending?trending.keep=80",
]


def say(work: str, figure: str) -> None:
    print(f"{work:<52} {figure}", flush=True)


class Bench:
    def __init__(self, options: argparse.Namespace, on_mysql: bool) -> None:
        self.options, self.scratch = options, Path(options.scratch)
        self.name = "mysql" if on_mysql else "embedded"
        self.servers = (options.mysql, options.redis) if on_mysql else None
        self.corpus, self.usual_rate = Corpus(options.seed), 0.0

    def blog(self, count: int, size: int) -> Blog:
        posts = self.scratch / f"posts_{count}_{size}"
        if not posts.exists():
            Corpus(self.options.seed).write(posts, count, size)
        blog = Blog(Path(self.options.binary), self.scratch / f"{self.name}_{count}_{size}", self.servers)
        seconds, megabytes = blog.command("import", str(posts))
        say(f"import of {count} posts of {size} bytes", f"{seconds:.1f} s, {megabytes:.0f} MB")
        return blog

    def paths(self, name: str, paths: list[str]) -> Path:
        (self.scratch / name).write_text("\n".join(paths))
        return self.scratch / name

    def load(self, port: int, paths: Path, mode: str = "", clicks: Callable[[], int] | None = None) -> Load:
        """With `clicks`, the run counts only if they rose by the pages served, or by those in flight more."""
        before = clicks() if clicks else 0
        load = wrk(port, paths, self.options.seconds, mode)
        assert not clicks or 0 <= clicks() - before - load.requests <= CONNECTIONS, "clicks were lost"
        return load

    def alternate(self, runs: dict[str, Callable[[], Load]]) -> dict[str, Load]:
        rounds = [{name: run() for name, run in runs.items()} for _ in range(self.options.rounds)]
        return {
            name: Load(0, median(r[name].rate for r in rounds), median(r[name].p99_ms for r in rounds))
            for name in runs
        }

    def report(self, work: str, load: Load, others: dict[str, float]) -> None:
        ratios = "".join(f", {load.rate / rate:.2f} x {name}" for name, rate in others.items() if rate)
        say(work, f"{load.rate:,.0f}/s, p99 {load.p99_ms:.1f} ms{ratios}")

    def with_writes(self, blog: Blog, paths: Path) -> Load:
        def write(client: Client, number: int) -> None:
            action = ["like", "comments"][number % 2]
            form = {"name": "A guest", "body": self.corpus.phrase(False, 20)}
            client.send(f"/article/{1 + number % 50}/{action}", form, f"8.{random.randrange(256)}.0.{number}")

        before = blog.clicks()
        with every(0.1, blog, write):
            load = self.load(blog.port, paths)
        assert 0 <= blog.clicks() - before - load.requests <= CONNECTIONS, "clicks were lost"
        return load

    def thousand(self, stack: ExitStack) -> None:
        blog = self.blog(1000, 8000)
        blog.start()
        blog.await_index()
        blog.stop()
        blog.start()
        stack.callback(blog.stop)
        time.sleep(1)
        say("memory, idle with 1,000 articles", blog.memory())
        articles = [f"/article/{id}/slug" for id in range(1, 1001)]
        client = Client(blog.port)
        say("an article that is not cached", f"{median(map(client.time, articles)):.2f} ms")

        uniform = self.paths("uniform", articles)
        self.load(blog.port, uniform)
        nginx = Nginx(self.scratch / "nginx", blog, articles + LISTS, self.options.redis)
        stack.callback(nginx.stop)
        loads = self.alternate({
            "hotpress": lambda: self.load(blog.port, uniform, clicks=blog.clicks),
            "plain nginx": lambda: self.load(nginx.plain, uniform),
            "nginx with Redis": lambda: self.load(nginx.counting, uniform, clicks=nginx.clicks),
            "with cookies": lambda: self.load(blog.port, uniform, "cookies", blog.clicks),
            "with 10 writes a second": lambda: self.with_writes(blog, uniform),
        })
        self.usual_rate = loads["hotpress"].rate
        for name, load in loads.items():
            peers = {peer: loads[peer].rate for peer in ["nginx with Redis", "plain nginx"]}
            others = peers if name == "hotpress" else {"hotpress": self.usual_rate * ("nginx" not in name)}
            self.report(f"articles, {name}", load, others)

        def click(client: Client, number: int) -> None:
            client.read(random.choice(articles), f"7.{random.randrange(256)}.{number % 251}.{number % 256}")

        for path in LISTS:
            one = self.paths("one", [path])
            with every(0.01, blog, click):
                loads = self.alternate({
                    "hotpress": lambda: self.load(blog.port, one),
                    "nginx": lambda: self.load(nginx.plain, one),
                })
            self.report(f"{path} while clicks flow", loads["hotpress"], {"plain nginx": loads["nginx"].rate})

        admin = blog.admin()
        for path in ["/preview", "/create"]:
            forms = [{"title": "Long", "body": self.corpus.body(n % 2 == 1, 50_000, 0.3)} for n in range(15)]
            say(f"{path} of 50 KB with code", f"{median(admin.time(path, form) for form in forms):.1f} ms")

    def ten_thousand(self, stack: ExitStack) -> None:
        blog = self.blog(10_000, 8000)
        add_history(blog, 365)
        blog.start()
        blog.await_index()
        blog.await_fortnights()
        blog.stop()
        say("start to first page at 10,000 articles", f"{blog.start():.2f} s")
        stack.callback(blog.stop)

        client, admin = Client(blog.port), blog.admin()
        queries = [" ".join(self.corpus.words(n % 2 == 1, 1 + n % 3))[: 1 + n % 12] for n in range(300)]
        times = [client.time(f"/search?q={quote(query)}") for query in queries]
        say("search", f"median {median(times):.1f} ms, p95 {quantiles(times, n=20)[18]:.1f} ms")
        # The last cuts a fortnight at each end, and so does the period before it, by which it is sorted.
        ragged = f"from={date.today() - timedelta(181)}&sort=change"
        for query in ["period=day", "period=week", "period=month", "period=all", "from=2000-01-01", ragged]:
            times = [admin.time(f"/admin/rankings?{query}") for _ in range(3)]
            say(f"/admin/rankings?{query}", f"{median(times):.0f} ms")

        ids = random.Random(1).choices(range(1, 10_001), [1 / rank for rank in range(1, 10_001)], k=200_000)
        zipf = self.paths("zipf", [f"/article/{id}/slug" for id in ids])
        client = Client(blog.port)
        for id in range(10_000, 0, -1):
            client.send(f"/article/{id}")
        load = self.alternate({"zipf": lambda: self.load(blog.port, zipf, clicks=blog.clicks)})["zipf"]
        self.report("articles, 10,000 by Zipf", load, {"the 1,000": self.usual_rate})
        readers = 0
        while readers < self.options.readers:
            readers += wrk(blog.port, zipf, 10, "endless").requests
        say(f"memory after {readers:,} more readers", blog.memory())

    def growth(self, count: int, stack: ExitStack) -> None:
        """Every other route and command, the first time and so with nothing cached."""
        blog = self.blog(count, 800)
        add_history(blog, 7)
        blog.start()
        stack.callback(blog.stop)
        blog.await_index()
        blog.await_fortnights()
        blog.sql(f"INSERT INTO comments (article_id, name, body, html, state, day, written_at) "
                 f"SELECT 9, 'A guest', 'Hello', '<p>Hello</p>', 'approved', 0, 0 FROM {numbers(5000)}")
        admin = blog.admin()
        for path in BROWSED:
            say(f"  {path}", f"{admin.time(path):.1f} ms")
        for path in ["/article/9/like", "/article/9/comments", "/create", "/edit/5", "/article/6/delete"]:
            say(f"  POST {path}", f"{admin.time(path, {'title': 'New', 'body': 'Text'}):.1f} ms")
        backup = f"{blog.folder}.tar.gz"
        copy = Blog(blog.binary, Path(f"{blog.folder}_copy"), self.servers)
        commands = [(blog, ["settings"]), (blog, ["export", f"{backup}.out"]), (blog, ["backup", backup]),
                    (copy, ["restore", "--force", backup]), (copy, ["doctor", "--repair"])]
        for target, command in commands:
            say(f"  hotpress {command[0]}", "{:.2f} s, {:.0f} MB".format(*target.command(*command)))


def numbers(count: int) -> str:
    """A table of the numbers below `count`, which is at most 10,000, as `n`."""
    digits = "(" + " UNION ALL ".join(f"SELECT {digit} AS d" for digit in range(10)) + ")"
    number = "a.d + 10 * b.d + 100 * c.d + 1000 * e.d"
    return f"(SELECT {number} AS n FROM {digits} a, {digits} b, {digits} c, {digits} e " \
           f"WHERE {number} < {count}) numbers"


def add_history(blog: Blog, days: int) -> None:
    """Every article is read on every day, which is the most that a ledger can hold."""
    today = int(time.time() // 86_400)
    for day in range(today - days, today):
        clicks = f"1 + 3000 / article_id + (article_id * {day}) % 7"
        blog.sql(f"INSERT INTO ledger_days SELECT {day}, article_id, {clicks}, {clicks}, 1, 0, 0, 0, "
                 f"(article_id + {day}) % 40 = 0, 0, 0 FROM ledger_totals WHERE article_id > 0")
        blog.sql(f"INSERT INTO ledger_days SELECT day, 0, SUM(clicks), SUM(readers), SUM(bots), 0, 0, 0, "
                 f"SUM(likes), 0, 0 FROM ledger_days WHERE day = {day} GROUP BY day")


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


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    for name in ["--binary", "--scratch", "--mysql", "--redis"]:
        parser.add_argument(name, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--stores", nargs="+", choices=["mysql", "embedded"], default=["mysql", "embedded"])
    parser.add_argument("--parts", nargs="+", choices=["1000", "10000", "growth"], default=["1000", "10000"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 10_000, 100_000], help="for growth")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=3)
    parser.add_argument("--readers", type=int, default=5_000_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for store in options.stores:
        print(f"\n== {store}", flush=True)
        bench = Bench(options, store == "mysql")
        for part, measure in [("1000", bench.thousand), ("10000", bench.ten_thousand)]:
            with ExitStack() as stack:
                if part in options.parts:
                    measure(stack)
        for count in options.sizes if "growth" in options.parts else []:
            with ExitStack() as stack:
                bench.growth(count, stack)


if __name__ == "__main__":
    main()
