//! Following SQL. Whoever made a change, this node or another or a command, it arrives this way.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use jiff::Timestamp;

use super::{Blog, Error, Result, standings};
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
        let (now, site) = (self.now(), self.db.read(db::site::get)?);
        if site.code != seen.site.code && !seen.site.code.is_empty() {
            return Err(Error::Unavailable(
                "a backup has been restored; restart this server".into(),
            ));
        }
        let zone = match site.edited == seen.site.edited {
            true => self.settings().timezone.clone(),
            false => self.db.read(db::settings::load)?.timezone,
        };
        let today = Day::today(now, &zone, site.day());
        if today != site.day() {
            self.db.write(|change| db::site::begin_day(change, today))?;
        } else if site == seen.site {
            return Ok(());
        }

        self.db.snapshot(|connection| {
            let site = db::site::get(connection)?;
            let (before, old_settings) = (&seen.site, self.settings());
            let batch = db::batches::last(connection, node)?;
            if site.changes == before.changes + 1
                && self.scoreboard.add_own_batch(batch, site.day(), &old_settings.weights)
            {
                seen.site = site;
                return Ok(());
            }
            let remaining = (site.purged != before.purged).then(|| db::articles::ids(connection));
            let remaining = remaining.transpose()?;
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
            self.edited.store(site.edited, Ordering::Release);
            *seen = Seen { site, due };
            Ok(())
        })
    }
}
