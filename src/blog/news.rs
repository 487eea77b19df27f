//! Following SQL. Whoever made a change, this node or another or a command, it arrives this way.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use foldhash::HashMap;
use jiff::Timestamp;

use super::{Blog, Error, Result};
use crate::db::boosts::Which;
use crate::db::scan::Rows;
use crate::db::site::Site;
use crate::db::{self, Connection};
use crate::domain::article::ArticleId;
use crate::domain::contents::Contents;
use crate::domain::day::{Day, Days};
use crate::domain::ledger::{Figure, Standing};
use crate::domain::trending::{self, Past, Weights};
use crate::scoreboard::News;

/// With more articles than this to look up, it is quicker to read everyone's days.
const MAX_LOOKUPS: usize = 200;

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
            let complete = site.purged != before.purged;
            let (mut settings, mut articles, mut due) =
                (old_settings.clone(), Vec::new(), seen.due);
            if site.edited != before.edited {
                settings = Arc::new(db::settings::load(connection)?);
                articles = db::articles::changed_since(
                    connection,
                    if complete { 0 } else { before.changes },
                )?;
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
                complete,
                articles: &articles,
                standings: standings(connection, since, site.day(), &settings.weights)?,
                boosts: in_force.map(|which| db::boosts::list(connection, which)).transpose()?,
            };

            // Nothing below can fail. Whoever sees the new stamp sees all that came with it.
            let mut contents = self.contents.write();
            self.scoreboard.learn(news, now);
            if complete {
                *contents = Contents::default();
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

/// The standings that changed `since` that stamp, or with `None`, all of them.
fn standings(
    connection: &mut Connection,
    since: Option<i64>,
    today: Day,
    weights: &Weights,
) -> Result<Vec<Standing>> {
    let changed = db::ledger::standings(connection, since.unwrap_or(0), today)?;
    let is_stale = |backdated: bool| backdated || since.is_none();
    let stale: Vec<_> = changed.iter().filter(|row| is_stale(row.1)).map(|row| row.0.id).collect();
    let mut pasts = match stale.len() {
        0 => HashMap::default(),
        count => pasts(connection, (count <= MAX_LOOKUPS).then_some(&stale), today, weights)?,
    };
    let with_past = |(standing, backdated): (Standing, bool)| Standing {
        past: is_stale(backdated).then(|| pasts.remove(&standing.id).unwrap_or_default()),
        ..standing
    };
    Ok(changed.into_iter().map(with_past).collect())
}

/// What the days before `today` come to, for some articles or for all.
pub(super) fn pasts(
    connection: &mut Connection,
    articles: Option<&[ArticleId]>,
    today: Day,
    weights: &Weights,
) -> Result<HashMap<ArticleId, Past>> {
    let mut pasts: HashMap<ArticleId, Past> = HashMap::default();
    let days = Days { last: today - 1, ..trending::window(today) };
    let add = |id, day, sums| pasts.entry(id).or_default().add(day, &sums, weights, today);
    match articles {
        Some(articles) => db::ledger::each_day(connection, articles, days, add)?,
        None => db::scan::each(connection, Rows::Days, days, None, Figure::EVERY, add)?,
    }
    Ok(pasts)
}
