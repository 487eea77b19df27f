//! Following SQL. Whoever made a change, this node or another or a command, it arrives this way.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use jiff::Timestamp;

use super::{Blog, Job, Result, standings};
use crate::db;
use crate::db::boosts::Which;
use crate::db::site::Site;
use crate::domain::day::Day;
use crate::scoreboard::News;

#[derive(Default)]
pub(super) struct Seen {
    pub site: Site,
    /// When the next scheduled article is due.
    pub due: Option<Timestamp>,
}

impl Blog {
    /// Reads whatever has changed since the last time. When nothing has, that is one short query.
    pub(super) fn catch_up(&self) -> Result<()> {
        if let Some(node) = &self.node {
            return self.follow(node.id);
        }
        // A command needs only the settings.
        *self.settings.write() = Arc::new(self.db.read(db::settings::load)?);
        Ok(())
    }

    pub(super) fn follow(&self, node: i64) -> Result<()> {
        let mut seen = self.seen.lock();
        let site = self.db.site()?;
        let now = self.now();
        let zone = match (&site.code, site.edited) == (&seen.site.code, seen.site.edited) {
            true => self.settings().timezone.clone(),
            false => self.db.read(db::settings::load)?.timezone,
        };
        let today = Day::today(now, &zone, site.day());
        // A node whose clock is in doubt does not take the day back from the others.
        if today > site.day() || (today < site.day() && self.failure(Job::Clock).is_none()) {
            self.db.write(|change| db::site::begin_day(change, today))?;
        } else if site == seen.site {
            return Ok(());
        }

        self.db.snapshot(|connection| -> Result<()> {
            let site = db::site::get(connection)?;
            // Other rows have been put in the site's place, or a wrong clock has come right.
            let starts_over = site.code != seen.site.code || site.day() < seen.site.day();
            let before = &if starts_over { Site::default() } else { seen.site.clone() };
            let old_settings = self.settings();
            let batch = db::batches::last(connection, node)?;
            if !starts_over
                && site.changes == before.changes + 1
                && self.scoreboard.add_own_batch(batch, site.day(), &old_settings.weights)
            {
                seen.site = site;
                return Ok(());
            }
            let remaining = match starts_over {
                true => Some(Default::default()),
                false => (site.purged != before.purged)
                    .then(|| db::articles::ids(connection))
                    .transpose()?,
            };
            let (mut settings, mut articles, mut due) =
                (old_settings.clone(), Vec::new(), seen.due);
            if site.edited != before.edited {
                settings = Arc::new(db::settings::load(connection)?);
                articles = db::articles::changed_since(connection, before.changes)?;
                due = db::articles::scheduled(connection, 1)?
                    .pop()
                    .and_then(|next| next.published_at);
            }
            let anew = site.day() != before.day() || settings.weights != old_settings.weights;
            let since = (!anew).then_some(before.changes);
            let in_force = (site.boosted != before.boosted).then_some(Which::InForce(now));
            let news = News {
                settings: &settings,
                day: site.day(),
                batch,
                remaining: remaining.as_ref(),
                articles: &articles,
                standings: standings::changed(connection, since, site.day(), &settings.weights)?,
                boosts: in_force.map(|which| db::boosts::list(connection, which)).transpose()?,
            };

            let footer =
                (settings.footer != old_settings.footer).then(|| self.render(&settings.footer));
            if let Some(redis) = self.redis().filter(|_| site.code != seen.site.code) {
                redis.move_to(&site.code);
            }

            // Nothing below can fail. Whoever sees the new stamp sees all that came with it.
            let mut contents = self.contents.write();
            self.scoreboard.learn(news, now);
            if let Some(remaining) = &remaining {
                contents.keep_only(remaining);
            }
            if !articles.is_empty() {
                contents.update(articles);
            }
            *self.settings.write() = settings;
            if let Some(footer) = footer {
                *self.footer.write() = footer.unwrap_or_default();
            }
            self.edited.fetch_add((site.edited != before.edited).into(), Ordering::Release);
            *seen = Seen { site, due };
            Ok(())
        })
    }
}
