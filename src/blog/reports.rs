//! What the ledger says of one article, and the sum behind its score.

use super::{Blog, Error, Result};
use crate::db::boosts::Which;
use crate::db::scan::Table;
use crate::db::{self, Connection};
use crate::domain::article::{Article, ArticleId};
use crate::domain::boost::Boost;
use crate::domain::day::{Day, Days};
use crate::domain::ledger::Sums;
use crate::domain::trending::{self, Line};

const REFERRERS_SHOWN: i64 = 20;

/// The figures of one article, or of the whole site, over a run of days or over all time.
pub struct Figures {
    pub sums: Sums,
    /// For the period before; all time has none.
    pub before: Option<Sums>,
    /// The days that `daily` covers.
    pub span: Days,
    /// The days on which anything happened, in order.
    pub daily: Vec<(Day, Sums)>,
}

pub struct ArticleReport {
    pub article: Article,
    pub figures: Figures,
    pub referrers: Vec<(String, i64)>,
    /// The sum behind its score, before boosts.
    pub lines: Vec<Line>,
    pub boosts: Vec<Boost>,
    pub boosts_in_force: Vec<Boost>,
    /// Its place on Trending, if it has one.
    pub place: Option<usize>,
}

impl ArticleReport {
    pub fn score(&self) -> i64 {
        let boosted: i64 = self.boosts_in_force.iter().map(|boost| boost.points).sum();
        self.lines.last().map_or(0, Line::score) + boosted
    }
}

impl Blog {
    pub fn article_report(&self, id: ArticleId, days: Option<Days>) -> Result<ArticleReport> {
        self.commit_for_report()?;
        let (today, weights) = (self.today(), self.settings().weights);
        let place =
            self.trending().iter().position(|placed| placed.article.id == id).map(|at| at + 1);
        self.db.snapshot(|connection| {
            let figures = figures(connection, id, days, today)?;
            let boosts = db::boosts::list(connection, Which::Of(id))?;
            let in_force = boosts.iter().filter(|boost| boost.is_in_force(self.now()));
            Ok(ArticleReport {
                article: db::articles::find(connection, id)?.ok_or(Error::NotFound)?,
                referrers: db::referrers::top(connection, id, figures.span, REFERRERS_SHOWN)?,
                lines: weights
                    .explain(&db::ledger::days_of(connection, id, trending::window(today))?, today),
                boosts_in_force: in_force.cloned().collect(),
                boosts,
                figures,
                place,
            })
        })
    }
}

pub(super) fn figures(
    connection: &mut Connection,
    id: ArticleId,
    days: Option<Days>,
    today: Day,
) -> Result<Figures> {
    let total = |daily: &[(Day, Sums)]| daily.iter().map(|day| day.1).sum();
    let Some(span) = days else {
        let first = db::scan::first_day(connection, Table::Days, Days::EVER)?;
        let first = first.unwrap_or(today).min(today - 6);
        let span = Days { first, last: today };
        let (sums, daily) =
            (db::ledger::total_of(connection, id)?, db::ledger::days_of(connection, id, span)?);
        return Ok(Figures { sums, before: None, span, daily });
    };
    let daily = db::ledger::days_of(connection, id, span)?;
    let before = Some(total(&db::ledger::days_of(connection, id, span.before())?));
    Ok(Figures { sums: total(&daily), before, span, daily })
}
