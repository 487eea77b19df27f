-- Sums of ledger_days, each under the first of its 14 days. A server fills it.

CREATE TABLE IF NOT EXISTS ledger_fortnights (
    day        INT NOT NULL,
    article_id INT NOT NULL,
    clicks     BIGINT NOT NULL,
    readers    BIGINT NOT NULL,
    likes      BIGINT NOT NULL,
    comments   BIGINT NOT NULL,
    bookmarks  BIGINT NOT NULL,
    PRIMARY KEY (day, article_id),
    INDEX ledger_fortnights_by_article (article_id)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
