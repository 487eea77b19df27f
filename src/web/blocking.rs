//! Running work off the web workers' threads. Each kind waits for its turn before it takes a thread, and
//! keeps the turn until it ends, even if the visitor hangs up.

use std::sync::Arc;
use std::time::Duration;

use actix_web::web;
use anyhow::anyhow;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::visit::Visit;
use crate::blog::{Blog, Error, Result};

const SQL_WAIT: Duration = Duration::from_secs(5);
const PASSWORD_WAIT: Duration = Duration::from_secs(10);
const PASSWORD_BYTES: usize = 19 << 20;

impl Visit {
    /// Runs a use case that needs SQL.
    pub async fn run<T: Send + 'static>(
        &self,
        use_case: impl FnOnce(&Blog) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn =
            turn(&self.shared().sql_turns, SQL_WAIT, "too many requests wait for SQL").await?;
        self.holding(turn, use_case).await
    }

    /// Runs a use case once the budget has that much memory for it.
    pub async fn run_within<T: Send + 'static>(
        &self,
        memory: usize,
        use_case: impl FnOnce(&Blog) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        match self.sent().and_then(|sent| sent.share) {
            Some(_) => self.compute(use_case).await,
            None => self.holding(self.blog().budget().reserve(memory).await, use_case).await,
        }
    }

    /// Runs a use case that hashes a password.
    pub async fn run_hashing<T: Send + 'static>(
        &self,
        use_case: impl FnOnce(&Blog) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = turn(
            &self.shared().password_turn,
            PASSWORD_WAIT,
            "too many passwords wait to be checked",
        );
        let turn = turn.await?;
        let use_case = move |blog: &Blog| {
            let _turn = turn;
            use_case(blog)
        };
        self.run_within(PASSWORD_BYTES, use_case).await
    }

    /// Runs work that needs neither SQL nor much memory.
    pub async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Blog) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.holding((), work).await
    }

    /// Fails at once if SQL is known to be down, for requests that can come in floods.
    pub fn expect_sql(&self) -> Result<()> {
        let down = || Error::Unavailable("the database is unavailable".into());
        self.blog().can_read_sql().then_some(()).ok_or_else(down)
    }

    async fn holding<T: Send + 'static>(
        &self,
        turn: impl Send + 'static,
        work: impl FnOnce(&Blog) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let blog = self.shared().blog.clone();
        let work = move || {
            let _turn = turn;
            work(&blog)
        };
        web::block(work).await.map_err(|_| anyhow!("a use case panicked"))?
    }
}

async fn turn(
    turns: &Arc<Semaphore>,
    wait: Duration,
    crowded: &str,
) -> Result<OwnedSemaphorePermit> {
    let turn = timeout(wait, turns.clone().acquire_owned()).await;
    turn.ok().and_then(Result::ok).ok_or_else(|| Error::Unavailable(crowded.into()))
}
