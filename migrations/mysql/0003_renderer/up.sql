-- MySQL has no ADD COLUMN IF NOT EXISTS, so each table is altered only if it lacks its new columns.

-- The highest ids ever given, and the highest whose HTML has not been rendered again since a restore.
SET @statement = IF(EXISTS(SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'site' AND column_name = 'last_article'), 'DO 0',
    'ALTER TABLE site
        ADD COLUMN last_article INT NOT NULL DEFAULT 0,
        ADD COLUMN last_comment INT NOT NULL DEFAULT 0,
        ADD COLUMN restored_article INT NOT NULL DEFAULT 0,
        ADD COLUMN restored_comment INT NOT NULL DEFAULT 0');
PREPARE statement FROM @statement;
EXECUTE statement;
-- MySQL, unlike MariaDB, would answer from statistics up to a day old.
SET @statement = NULL /*!80003 , SESSION information_schema_stats_expiry = 0 */;
UPDATE site SET
    last_article = GREATEST((SELECT COALESCE(MAX(id), 0) FROM articles),
        (SELECT COALESCE(auto_increment, 1) - 1 FROM information_schema.tables
         WHERE table_schema = DATABASE() AND table_name = 'articles')),
    last_comment = GREATEST((SELECT COALESCE(MAX(id), 0) FROM comments),
        (SELECT COALESCE(auto_increment, 1) - 1 FROM information_schema.tables
         WHERE table_schema = DATABASE() AND table_name = 'comments'));

SET @statement = IF(EXISTS(SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'articles' AND column_name = 'html_bytes'), 'DO 0',
    'ALTER TABLE articles
        ADD COLUMN html_bytes INT NOT NULL DEFAULT 0,
        ADD COLUMN slug_follows BOOLEAN NOT NULL DEFAULT FALSE,
        ADD COLUMN feed_origin TEXT');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(EXISTS(SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'revisions' AND column_name = 'editor'), 'DO 0',
    'ALTER TABLE revisions
        ADD COLUMN editor VARCHAR(64) NOT NULL DEFAULT '''',
        ADD COLUMN sequence INT NOT NULL DEFAULT 0');
PREPARE statement FROM @statement;
EXECUTE statement;

-- The version of the renderer that made the HTML.
SET @statement = IF(EXISTS(SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'renderings' AND column_name = 'renderer'), 'DO 0',
    'ALTER TABLE renderings
        ADD COLUMN renderer INT NOT NULL DEFAULT 0,
        ADD INDEX renderings_by_renderer (renderer)');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(EXISTS(SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'comments' AND column_name = 'renderer'), 'DO 0',
    'ALTER TABLE comments
        ADD COLUMN renderer INT NOT NULL DEFAULT 0,
        ADD INDEX comments_by_renderer (renderer)');
PREPARE statement FROM @statement;
EXECUTE statement;
