"""Measures hotpress beside nginx, and prints medians and ratios. Run it by scripts/bench."""

import argparse
import random
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import date, timedelta
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import quote

import growth
import history
import memory
from corpus import Corpus
from servers import CONNECTIONS, Blog, Client, Load, Nginx, every, wrk

LISTS = ["/index", "/tag/tag1", "/feed.xml", "/article/hotRank"]


def say(work: str, figure: str) -> None:
    print(f"{work:<52} {figure}", flush=True)


def report(work: str, loads: list[Load], others: dict[str, list[Load]]) -> None:
    """A machine's speed drifts, so a ratio is taken within each round."""
    rates = [load.rate for load in loads]
    figures = [f"{median(rates):,.0f}/s", f"p99 {median(load.p99_ms for load in loads):.1f} ms"]
    for name, theirs in others.items():
        ratios = [rate / load.rate for rate, load in zip(rates, theirs)]
        figures.append(f"{median(ratios):.2f} x {name} ({min(ratios):.2f} to {max(ratios):.2f})")
    say(work, ", ".join(figures))


class Bench:
    def __init__(self, options: argparse.Namespace, on_mysql: bool) -> None:
        self.options, self.scratch = options, Path(options.scratch)
        self.name = "mysql" if on_mysql else "embedded"
        self.servers = (options.mysql, options.redis) if on_mysql else None
        self.corpus = Corpus(options.seed)
        self.usual: dict[str, Callable[[], Load]] = {}

    def posts(self, count: int, size: int) -> Path:
        posts = self.scratch / f"posts_{count}_{size}"
        if not posts.exists():
            Corpus(self.options.seed).write(posts, count, size)
        return posts

    def blog(self, count: int, size: int) -> Blog:
        blog = Blog(Path(self.options.binary), self.scratch / f"{self.name}_{count}_{size}", self.servers)
        seconds, megabytes = blog.command("import", str(self.posts(count, size)))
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

    def alternate(self, runs: dict[str, Callable[[], Load]]) -> dict[str, list[Load]]:
        rounds = [{name: run() for name, run in runs.items()} for _ in range(self.options.rounds)]
        return {name: [loads[name] for loads in rounds] for name in runs}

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
        blog.settle()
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
        self.usual["the 1,000"] = lambda: self.load(blog.port, uniform, clicks=blog.clicks)
        loads = self.alternate({
            "hotpress": self.usual["the 1,000"],
            "plain nginx": lambda: self.load(nginx.plain, uniform),
            "nginx with Redis": lambda: self.load(nginx.counting, uniform, clicks=nginx.clicks),
            "with cookies": lambda: self.load(blog.port, uniform, "cookies", blog.clicks),
            "with 10 writes a second": lambda: self.with_writes(blog, uniform),
        })
        peers = ["nginx with Redis", "plain nginx"]
        for name in loads:
            others = peers if name == "hotpress" else [] if name in peers else ["hotpress"]
            report(f"articles, {name}", loads[name], {other: loads[other] for other in others})

        def click(client: Client, number: int) -> None:
            client.read(random.choice(articles), f"7.{random.randrange(256)}.{number % 251}.{number % 256}")

        for path in LISTS:
            one = self.paths("one", [path])
            with every(0.01, blog, click):
                loads = self.alternate({
                    "hotpress": lambda: self.load(blog.port, one),
                    "nginx": lambda: self.load(nginx.plain, one),
                })
            report(f"{path} while clicks flow", loads["hotpress"], {"plain nginx": loads["nginx"]})

        admin = blog.admin()
        for path in ["/preview", "/create"]:
            forms = [{"title": "Long", "body": self.corpus.body(n % 2 == 1, 50_000, 0.3)} for n in range(15)]
            say(f"{path} of 50 KB with code", f"{median(admin.time(path, form) for form in forms):.1f} ms")

    def ten_thousand(self, stack: ExitStack) -> None:
        blog = self.blog(10_000, 8000)
        history.add_days(blog, 365)
        blog.settle()
        starts = [blog.start()] + [blog.restart() for _ in range(4)]
        say("start to first page at 10,000 articles", f"{median(starts):.2f} s (at most {max(starts):.2f})")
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
        runs = {"zipf": lambda: self.load(blog.port, zipf, clicks=blog.clicks)}
        loads = self.alternate(runs | self.usual)
        report("articles, 10,000 by Zipf", loads.pop("zipf"), loads)
        readers = 0
        while readers < self.options.readers:
            readers += wrk(blog.port, zipf, 10, "endless").requests
        say(f"memory after {readers:,} more readers", blog.memory())

    def growth(self, count: int) -> None:
        for work, figure in growth.measure(self.blog(count, 800), self.posts(count, 800)):
            say(f"  {work}", figure)

    def memory(self) -> None:
        for work, figure in memory.measure(lambda count: self.blog(count, 8001)):
            say(work, figure)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    for name in ["--binary", "--scratch", "--mysql", "--redis"]:
        parser.add_argument(name, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--stores", nargs="+", choices=["mysql", "embedded"], default=["mysql", "embedded"])
    parts = ["1000", "10000", "growth", "memory"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts[:2])
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 10_000, 100_000], help="for growth")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seconds", type=int, default=2)
    parser.add_argument("--readers", type=int, default=5_000_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for store in options.stores:
        print(f"\n== {store}", flush=True)
        bench = Bench(options, store == "mysql")
        with ExitStack() as stack:
            for part, measure in [("1000", bench.thousand), ("10000", bench.ten_thousand)]:
                if part in options.parts:
                    measure(stack)
        for count in options.sizes if "growth" in options.parts else []:
            bench.growth(count)
        if "memory" in options.parts:
            bench.memory()


if __name__ == "__main__":
    main()
