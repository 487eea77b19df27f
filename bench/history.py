"""A past for a made-up blog, written straight into its tables."""

import time

from servers import Blog


def add_days(blog: Blog, days: int) -> None:
    """Every article is read on every day, which is the most that a ledger can hold."""
    today = int(time.time() // 86_400)
    for day in range(today - days, today):
        clicks = f"1 + 3000 / article_id + (article_id * {day}) % 7"
        blog.sql(f"INSERT INTO ledger_days SELECT {day}, article_id, {clicks}, {clicks}, 1, 0, 0, 0, "
                 f"(article_id + {day}) % 40 = 0, 0, 0 FROM ledger_totals WHERE article_id > 0")
        blog.sql(f"INSERT INTO ledger_days SELECT day, 0, SUM(clicks), SUM(readers), SUM(bots), 0, 0, 0, "
                 f"SUM(likes), 0, 0 FROM ledger_days WHERE day = {day} GROUP BY day")


def add_comments(blog: Blog, article: int, thousands: int) -> None:
    digits = "(" + " UNION ALL ".join(f"SELECT {digit} AS d" for digit in range(10)) + ")"
    for _ in range(thousands):
        blog.sql(f"INSERT INTO comments (article_id, name, body, html, state, day, written_at) "
                 f"SELECT {article}, 'A guest', 'Hello', '<p>Hello</p>', 'approved', 0, 0 "
                 f"FROM {digits} a, {digits} b, {digits} c")
