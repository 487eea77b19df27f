-- The highest ids ever given, and the highest whose HTML has not been rendered again since a restore.
ALTER TABLE site ADD COLUMN last_article INTEGER NOT NULL DEFAULT 0;
ALTER TABLE site ADD COLUMN last_comment INTEGER NOT NULL DEFAULT 0;
ALTER TABLE site ADD COLUMN restored_article INTEGER NOT NULL DEFAULT 0;
ALTER TABLE site ADD COLUMN restored_comment INTEGER NOT NULL DEFAULT 0;
UPDATE site SET
    last_article = COALESCE((SELECT seq FROM sqlite_sequence WHERE name = 'articles'), 0),
    last_comment = COALESCE((SELECT seq FROM sqlite_sequence WHERE name = 'comments'), 0);

ALTER TABLE articles ADD COLUMN html_bytes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE articles ADD COLUMN slug_follows INTEGER NOT NULL DEFAULT 0;
ALTER TABLE articles ADD COLUMN feed_origin TEXT;

ALTER TABLE revisions ADD COLUMN editor TEXT NOT NULL DEFAULT '';
ALTER TABLE revisions ADD COLUMN sequence INTEGER NOT NULL DEFAULT 0;

-- The version of the renderer that made the HTML.
ALTER TABLE renderings ADD COLUMN renderer INTEGER NOT NULL DEFAULT 0;
CREATE INDEX renderings_by_renderer ON renderings (renderer);
ALTER TABLE comments ADD COLUMN renderer INTEGER NOT NULL DEFAULT 0;
CREATE INDEX comments_by_renderer ON comments (renderer);
