"""Times the routes and commands that have no target, each the first time and so with nothing cached."""

from collections.abc import Iterator
from pathlib import Path

import history
from servers import Blog

# Article 9 has 5,000 comments.
PAGES = """
    /?page=9 /tag/tag1 /tags /archive /hot?period=week /feed.xml /tag/tag1/feed.xml /sitemap.xml
    /robots.txt /api/hot /api/articles /api/articles/9 /search?q=ba /article/8 /article/9 /comments/9?page=40
    /category/tag1/ /bookmarks /healthz /metrics /login /create /edit/5 /edit/5/revisions /admin/articles
    /admin/articles?q=ba /admin/comments?show=approved /admin/account /admin/users /admin/settings
    /admin/import /admin/rankings /admin/rankings/5 /admin/rankings.csv /admin/trending?trending.keep=80
""".split()
TEXT = {"title": "New", "body": "Text"}
FORMS: dict[str, dict[str, str]] = {
    **{f"/article/9/{button}": {} for button in ["like", "unlike", "bookmark", "unbookmark"]},
    **{path: TEXT for path in ["/article/9/comments", "/create", "/edit/5/autosave", "/edit/5"]},
    **{f"/article/{step}": {} for step in ["6/delete", "6/restore", "7/delete", "7/purge"]},
    "/admin/comments": {"action": "delete", "id": "7"},
    "/admin/rankings/5/boost": {"points": "500", "until": "2999-01-01"},
    "/admin/rankings/5/unboost": {"boost": "1"},
    "/admin/rankings/5/boards": {"off": "true"},
    "/admin/settings": {"title": "Grown"},
    "/admin/trending": {"trending.keep": "80"},
}


def measure(blog: Blog, posts: Path) -> Iterator[tuple[str, str]]:
    history.add_days(blog, 7)
    history.add_comments(blog, 9, thousands=5)
    blog.settle()
    try:
        yield "start to first page", f"{blog.start():.2f} s"
        admin = blog.admin()
        for path in PAGES:
            yield path, f"{admin.time(path):.1f} ms"
        for path, form in FORMS.items():
            yield f"POST {path}", f"{admin.time(path, form):.1f} ms"

        backup = f"{blog.folder}.tar.gz"
        copy = Blog(blog.binary, Path(f"{blog.folder}_copy"), blog.servers)
        commands = [
            (blog, ["settings"]), (blog, ["user", "list"]), (blog, ["import", str(posts)]),
            (blog, ["export", f"{backup}.out"]), (blog, ["backup", backup]),
            (copy, ["restore", "--force", backup]), (copy, ["doctor", "--repair"]),
        ]
        for target, command in commands:
            yield f"hotpress {command[0]}", "{:.2f} s, {:.0f} MB".format(*target.command(*command))
    finally:
        blog.stop()
