//! Checking the stores against each other, and rebuilding what can be.

use std::time::Duration;

use anyhow::{Context, bail, ensure};
use foldhash::HashMap;

use super::{Blog, Stores};
use crate::db;
use crate::domain::article::ArticleId;
use crate::domain::day::Day;
use crate::mail::Mailer;
use crate::scoreboard::Redis;
use crate::search::Search;
use crate::system::disk;

/// Longer than a click takes from Redis to the ledger.
const SETTLING: Duration = Duration::from_secs(2);
const OVERDUE: Duration = Duration::from_secs(60);

/// What was looked at, and what was found.
pub type Finding = (&'static str, anyhow::Result<String>);

impl Blog {
    pub fn examine(&self, stores: &Stores) -> Vec<Finding> {
        let writable = |folder: &std::path::Path| {
            ensure!(!disk::is_full(folder), "the disk that holds {} is full", folder.display());
            std::io::Write::write_all(&mut tempfile::tempfile_in(folder)?, &[0; 1 << 16])?;
            Ok(format!("{} can be written", folder.display()))
        };
        let mut findings = vec![
            ("database", self.examine_database()),
            ("clock", self.examine_clock()),
            ("schedule", self.examine_schedule()),
            ("data folder", writable(&stores.data)),
            ("media folder", writable(&stores.media)),
            ("ledger", self.examine_ledger()),
            ("search index", examine_index(stores)),
        ];
        // An article that has just been withdrawn is gone from Redis by the second look.
        let twice = |url| self.examine_redis(url).or_else(|_| self.examine_redis(url));
        findings.extend(stores.redis_url.as_deref().map(|url| ("scoreboard", twice(url))));
        findings.extend(
            stores
                .smtp_url
                .as_deref()
                .map(|url| ("mail", Mailer::check(url).map(|()| "the server answers".into()))),
        );
        findings
    }

    /// Mends the totals, rebuilds Redis, and has every node read and index all articles again.
    pub fn repair(&self, stores: &Stores) -> anyhow::Result<()> {
        if examine_index(stores).is_err() {
            std::fs::remove_dir_all(stores.search_folder())?;
        }
        self.db.patient().write(db::audit::mend)?;
        if let Some(url) = &stores.redis_url {
            self.follow(0)?;
            Redis::open(url, &self.seen.lock().site.code)?.exchange(&self.scoreboard);
        }
        Ok(())
    }

    /// The counts give away a new blog that was made by running in the wrong place.
    fn examine_database(&self) -> anyhow::Result<String> {
        if let Some(damage) = self.db.patient().read(db::checks::damage)? {
            bail!("{} is damaged, so restore a backup: {damage}", self.location);
        }
        self.db.write(|_| Ok::<_, db::Error>(())).context("it takes no writes")?;
        let (accounts, posts) = (self.users()?.len(), self.db.read(db::articles::ids)?.len());
        Ok(format!("{}, with {accounts} accounts and {posts} posts", self.location))
    }

    fn examine_clock(&self) -> anyhow::Result<String> {
        self.adjust_clock()?;
        let (now, begun) = (self.now(), self.db.site()?.day());
        ensure!(
            Day::today(now, &self.settings().timezone, begun) >= begun,
            "this machine says {now:.0}, but a server has begun {begun}"
        );
        Ok(format!("{now:.0}"))
    }

    fn examine_schedule(&self) -> anyhow::Result<String> {
        let next = self.db.read(|connection| db::articles::scheduled(connection, 1))?.pop();
        Ok(match next.map(|article| (article.id, article.dated())) {
            Some((id, due)) if due + OVERDUE < self.now() => {
                format!(
                    "article {id} has been due since {due}, so no server is running or its job is failing"
                )
            }
            _ => "nothing is overdue".into(),
        })
    }

    fn examine_ledger(&self) -> anyhow::Result<String> {
        let wrong = self.db.patient().snapshot(db::audit::wrong_totals)?;
        let wrong: Vec<_> = wrong
            .iter()
            .map(|(total, ids)| {
                format!("the {total} of {} articles, such as {}", ids.len(), ids[0])
            })
            .collect();
        ensure!(wrong.is_empty(), "totals disagree with their rows: {}", wrong.join("; "));
        if let Some(days) = self.db.snapshot(db::fortnights::find_wrong)? {
            bail!("the sums of {} to {} disagree with those days", days.first, days.last);
        }
        Ok("the totals agree with their rows".into())
    }

    /// Clicks may be flowing, so Redis must lie between the ledger before and the ledger a little later.
    fn examine_redis(&self, url: &str) -> anyhow::Result<String> {
        let ledger = || {
            self.follow(0)?;
            anyhow::Ok(self.scoreboard.ranked_clicks().into_iter().collect::<HashMap<_, _>>())
        };
        let before = ledger()?;
        let redis = Redis::open(url, &self.seen.lock().site.code)?;
        let Some(shared) = redis.clicks()? else {
            return Ok(format!("{redis} is empty; a server fills it when it starts"));
        };
        if shared != before {
            std::thread::sleep(SETTLING);
        }
        let after = ledger()?;
        let clicks =
            |counts: &HashMap<ArticleId, i64>, id: &ArticleId| counts.get(id).copied().unwrap_or(0);
        let is_wrong = |id: &&ArticleId| {
            !(clicks(&before, id)..=clicks(&after, id)).contains(&clicks(&shared, id))
        };
        if let Some(id) = before.keys().chain(shared.keys()).find(is_wrong) {
            bail!(
                "{redis} has {} clicks for article {id}, and the ledger {}",
                clicks(&shared, id),
                clicks(&after, id)
            );
        }
        Ok(format!("{redis} agrees with the ledger"))
    }
}

fn examine_index(stores: &Stores) -> anyhow::Result<String> {
    Ok(match Search::verify(&stores.search_folder())? {
        Some(articles) => format!("{articles} articles"),
        None => "none yet; a server builds it when it starts".into(),
    })
}
