//! The admin's view of the ledger: who ranks where.

use std::sync::Arc;

use foldhash::HashMap;

use super::reports::{Figures, figures};
use super::{Blog, Result};
use crate::db::ledger::WHOLE_SITE;
use crate::db::{self, Connection};
use crate::domain::article::{Article, ArticleId};
use crate::domain::boost::Boost;
use crate::domain::day::{Day, Days};
use crate::domain::ledger::{Figure, Sums};
use crate::domain::named::named;
use crate::domain::paging::Paging;

const PAGE_SIZE: usize = 50;

named! {
    pub enum Column {
        Title = "title",
        Clicks = "clicks",
        Change = "change",
        Readers = "readers",
        Likes = "likes",
        Comments = "comments",
        Bookmarks = "bookmarks",
        Score = "score",
    }
}

pub struct Ranked {
    pub article: Arc<Article>,
    pub sums: Sums,
    /// Its clicks in the period before.
    pub clicks_before: i64,
    /// Its Trending score now.
    pub score: i64,
}

impl Column {
    fn figure(self) -> Option<Figure> {
        if self == Self::Change { Some(Figure::Clicks) } else { self.name().parse().ok() }
    }
}

impl Ranked {
    fn key(&self, column: Column) -> (i64, String, ArticleId) {
        let (number, letters) = match (column, column.figure()) {
            (Column::Change, _) => (self.sums.clicks - self.clicks_before, String::new()),
            (_, Some(figure)) => (self.sums.figure(figure), String::new()),
            (Column::Title, _) => (0, self.article.title.as_str().to_lowercase()),
            _ => (self.score, String::new()),
        };
        (number, letters, self.article.id)
    }
}

pub struct Rankings {
    pub site: Figures,
    pub rows: Vec<Ranked>,
    pub paging: Paging,
}

/// A page of the table, with what stands beside it.
pub struct Overview {
    pub rankings: Rankings,
    /// The days that `daily` covers.
    pub recent: Days,
    pub daily: HashMap<ArticleId, Vec<(Day, Sums)>>,
    pub boosts: Vec<(Boost, Article)>,
}

impl Blog {
    /// One page of the table, or with no page, all of it.
    pub fn rankings(
        &self,
        days: Option<Days>,
        column: Column,
        ascending: bool,
        page: Option<usize>,
    ) -> Result<Rankings> {
        self.commit_for_report()?;
        let scores = self.scoreboard.scores();
        let row = |article: &Arc<Article>| Ranked {
            sums: Sums::default(),
            clicks_before: 0,
            score: scores.get(&article.id).copied().unwrap_or(0),
            article: article.clone(),
        };
        let mut rows: Vec<_> = self.contents().newest().iter().map(row).collect();
        let paging = Paging::nearest(
            page.unwrap_or(1),
            page.map_or(rows.len().max(1), |_| PAGE_SIZE),
            rows.len(),
        );
        self.db.snapshot(|connection| {
            // To order the table takes one figure of every article; only the page shown needs them all.
            let sorted_by = column.figure();
            let wanted = if page.is_some() { sorted_by.as_slice() } else { Figure::EVERY };
            let needs_before = page.is_none() || column == Column::Change;
            fill(connection, &mut rows, days, wanted, needs_before)?;
            rows.sort_by_cached_key(|row| row.key(column));
            if !ascending {
                rows.reverse();
            }
            let mut rows: Vec<_> = rows.drain(paging.range()).collect();
            if page.is_some() && days.is_some() {
                fill(connection, &mut rows, days, Figure::EVERY, true)?;
            }
            Ok(Rankings {
                site: figures(connection, WHOLE_SITE, days, self.today())?,
                rows,
                paging,
            })
        })
    }

    pub fn overview(
        &self,
        days: Option<Days>,
        column: Column,
        ascending: bool,
        page: usize,
    ) -> Result<Overview> {
        let rankings = self.rankings(days, column, ascending, Some(page))?;
        // One day makes no line, and years of them make a slow one.
        let span = rankings.site.span;
        let recent = Days::ending(span.last, span.length().clamp(7, 90));
        let ids: Vec<_> = rankings.rows.iter().map(|row| row.article.id).collect();
        let mut daily: HashMap<_, Vec<_>> = HashMap::default();
        let keep = |id, day, sums| daily.entry(id).or_default().push((day, sums));
        self.db.read(|connection| db::ledger::each_day(connection, &ids, recent, keep))?;
        Ok(Overview { rankings, recent, daily, boosts: self.boost_log()? })
    }

    /// Sums one fortnight that is over, which keeps long ranges quick. Returns whether there was one.
    pub(super) fn sum_fortnight(&self) -> Result<bool> {
        let today = self.seen.lock().site.day();
        let due = self.db.read(|connection| db::fortnights::due(connection, today))?;
        Ok(due.map(|_| self.db.write(db::fortnights::sum_next)).transpose()?.is_some())
    }
}

/// Gives each row these figures for `days`, and if asked, its clicks in the period before.
fn fill(
    connection: &mut Connection,
    rows: &mut [Ranked],
    days: Option<Days>,
    figures: &[Figure],
    with_before: bool,
) -> db::Result<()> {
    let few: Option<Vec<_>> =
        (rows.len() <= PAGE_SIZE).then(|| rows.iter().map(|row| row.article.id).collect());
    let mut sum = |days: Option<Days>, figures: &[Figure]| -> db::Result<HashMap<_, Sums>> {
        let mut all = HashMap::default();
        match days {
            None => all.extend(db::ledger::totals(connection)?),
            Some(_) if figures.is_empty() => {}
            Some(days) => {
                let add = |id, sums| *all.entry(id).or_default() += sums;
                db::fortnights::each_part(connection, days, few.as_deref(), figures, add)?
            }
        }
        Ok(all)
    };
    let now = sum(days, figures)?;
    let before = match days.filter(|_| with_before) {
        Some(days) => sum(Some(days.before()), &[Figure::Clicks])?,
        None => HashMap::default(),
    };
    for row in rows {
        row.sums = now.get(&row.article.id).copied().unwrap_or_default();
        row.clicks_before = before.get(&row.article.id).map_or(0, |sums| sums.clicks);
    }
    Ok(())
}
