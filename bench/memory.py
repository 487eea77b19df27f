"""The peak memory of heavy work, each case on a server just started, with a reader beside it."""

import http.client
import itertools
import socket
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlencode

import pictures
from corpus import Corpus
from servers import Blog, Client, every, wrk

# A path, and the body if it is a POST.
Request = tuple[str, bytes | None]
Case = tuple[str, list[Request]]
CROWD = 30
LONG_ARTICLES = 20


def form(path: str, body: str) -> Request:
    return path, urlencode({"title": "Heavy", "name": "A guest", "body": body}).encode()


def image_cases() -> Iterator[Case]:
    images = {
        "a 12 MP photo": pictures.photo(4000, 3000),
        "a 12 MP photo on its side": pictures.photo(4000, 3000, on_its_side=True),
        "a 48 MP photo": pictures.photo(8000, 6000),
        "a 48 MP photo on its side": pictures.photo(8000, 6000, on_its_side=True),
        "a 48 MP progressive photo": pictures.photo(8000, 6000, "-progressive"),
        "a 2560 x 18000 screenshot": pictures.screenshot(2560, 18_000),
        "a 2880 x 20000 screenshot": pictures.screenshot(2880, 20_000),
        "a 100 MP PNG of 16 bits": pictures.screenshot(10_000, 10_000, 16),
    }
    uploads: list[Request] = [("/upload", image) for image in images.values()]
    yield from ((f"{name}, {len(images[name]) / 1e6:.0f} MB", [one]) for name, one in zip(images, uploads))
    yield "30 of those images at once", crowd(uploads)


def text_cases() -> Iterator[Case]:
    row = "| some cell | cell text | more text | 12345678 | the last |\n"
    texts = {
        "previewing a 2 MB table": form("/preview", "|a|b|c|d|e|\n|-|-|-|-|-|\n" + row * 35_000),
        "saving a 1 MB list": form("/create", "- item\n" * 143_000),
        "saving 1.6 MB of headings": form("/create", "## Heading\n" * 146_000),
        "saving 300 KB of formulas": form("/create", "$x^2 + y_1$ and " * 19_000),
        "saving 4 MB of Chinese": form("/create", Corpus(1).body(True, 4_100_000, 0)),
    }
    yield from ((name, [text]) for name, text in texts.items())
    yield "30 of those texts at once", crowd(list(texts.values()))


def crowd(requests: list[Request]) -> list[Request]:
    return list(itertools.islice(itertools.cycle(requests), CROWD))


def send_at_once(admin: Client, requests: list[Request]) -> str:
    def send(request: Request) -> int:
        connection = http.client.HTTPConnection("127.0.0.1", admin.connection.port)
        headers = {"Cookie": admin.cookie, "Content-Type": "application/x-www-form-urlencoded"}
        connection.request("GET" if request[1] is None else "POST", *request, headers)
        response = connection.getresponse()
        response.read()
        return response.status

    with ThreadPoolExecutor(len(requests)) as pool:
        failures = Counter(status for status in pool.map(send, requests) if status >= 400)
    return "".join(f", {count} got {status}" for status, count in failures.items())


def stall(port: int, paths: list[str]) -> str:
    """Clients that ask for a page and never read it."""
    with ExitStack() as stack:
        for path in paths:
            client = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            client.sendall(f"GET {path} HTTP/1.1\r\nHost: blog\r\n\r\n".encode())
        time.sleep(8)
    return ""


def observe(blog: Blog, work: Callable[[Client], str]) -> str:
    blog.settle()
    blog.start()
    try:
        admin, waits = blog.admin(), list[float]()
        admin.send("/article/1")
        started = time.perf_counter()
        with every(0.02, blog, lambda reader, _: waits.append(reader.time("/article/1"))):
            failures = work(admin)
        seconds = time.perf_counter() - started
        wait = max(waits, default=0)
        return f"{blog.peak():.0f} MB, {seconds:.1f} s, a reader waited at most {wait:.0f} ms{failures}"
    finally:
        blog.stop()


def measure(new_blog: Callable[[int], Blog]) -> Iterator[tuple[str, str]]:
    """`new_blog` gives a blog with that many usual articles."""
    def run(blog: Blog, cases: list[Case]) -> Iterator[tuple[str, str]]:
        for name, requests in cases:
            yield name, observe(blog, lambda admin: send_at_once(admin, requests))

    images, texts = list(image_cases()), list(text_cases())
    yield from run(new_blog(2), images + texts)

    def on_a_busy_blog(admin: Client) -> str:
        every_page = busy.folder / "pages"
        every_page.write_text("\n".join(f"/article/{id}/slug" for id in range(1, 10_001)))
        wrk(busy.port, every_page, 30, "endless")
        return send_at_once(admin, crowd([requests[0] for _, requests in images[:-1] + texts[:-1]]))

    busy = new_blog(10_000)
    yield "30 of both, after 30 s of readers on 10,000 articles", observe(busy, on_a_busy_blog)

    blog, corpus = new_blog(1), Corpus(2)
    corpus.write(blog.folder / "posts", LONG_ARTICLES, 4_000_000)
    seconds, megabytes = blog.command("import", str(blog.folder / "posts"))
    yield "importing twenty 4 MB articles", f"{megabytes:.0f} MB, {seconds:.1f} s"
    yield "indexing them", f"{blog.settle():.0f} MB"
    pages = [f"/article/{2 + number}" for number in range(LONG_ARTICLES)]
    searches = [f"/search?{urlencode({'q': corpus.vocabulary[n % 2 == 1][n]})}" for n in range(CROWD)]
    yield from run(blog, [
        ("30 searches of them at once", [(path, None) for path in searches]),
        ("30 readers of them at once", crowd([(path, None) for path in pages])),
        ("30 polls of their feed at once", crowd([("/feed.xml", None)])),
    ])
    yield "100 clients that stop reading them", observe(blog, lambda _: stall(blog.port, pages * 5))

    def flood(admin: Client) -> str:
        links = "[a] " * 1200 + "\n\n[a]: https://example.org/" + "x" * 5000
        for number in range(100):
            Client(blog.port).send("/article/1/comments", {"name": "A", "body": links}, f"8.0.0.{number}")
        return send_at_once(admin, crowd([("/admin/comments?show=approved", None)]))

    yield "100 comments of reference links, and 30 looks at the queue", observe(blog, flood)
