-- Sums of ledger_days, each under the first of its 14 days. A server fills it.

CREATE TABLE ledger_fortnights (
    day        INTEGER NOT NULL,
    article_id INTEGER NOT NULL,
    clicks     INTEGER NOT NULL,
    readers    INTEGER NOT NULL,
    likes      INTEGER NOT NULL,
    comments   INTEGER NOT NULL,
    bookmarks  INTEGER NOT NULL,
    PRIMARY KEY (day, article_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX ledger_fortnights_by_article ON ledger_fortnights (article_id);
