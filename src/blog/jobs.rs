//! What a server does by the clock, each on a thread of its own so that no store holds up another.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::anyhow;

use super::{Blog, Result};

const TICK: Duration = Duration::from_millis(250);
const COMMIT_INTERVAL: Duration = Duration::from_millis(900);
const FORTNIGHT_PAUSE: Duration = Duration::from_secs(60);
/// How long a stopping server waits for SQL to take its last clicks.
const STOP_PATIENCE: Duration = Duration::from_secs(20);

pub struct Jobs {
    blog: Arc<Blog>,
    stopping: Arc<AtomicBool>,
    threads: Vec<JoinHandle<()>>,
}

impl Jobs {
    pub fn start(blog: Arc<Blog>) -> std::io::Result<Self> {
        let mut jobs = Self { blog, stopping: Arc::default(), threads: Vec::new() };

        let mut last_commit = Instant::now();
        jobs.repeat("ledger", move |blog| {
            // A full disk still answers reads, so only a commit can show that trouble is over.
            let commit_is_due = !blog.is_sql_up() || last_commit.elapsed() >= COMMIT_INTERVAL;
            if commit_is_due {
                last_commit = Instant::now();
            }
            blog.note_sql(blog.tick(commit_is_due));
            thread::park_timeout(TICK);
        })?;

        jobs.repeat("search", |blog| {
            let pause = blog.update_index().map_or_else(
                |error| {
                    tracing::warn!(%error, "the search index cannot be updated");
                    20 * TICK
                },
                |()| TICK,
            );
            thread::park_timeout(pause);
        })?;

        jobs.repeat("fortnights", |blog| {
            let started = Instant::now();
            let found = blog.sum_fortnight().unwrap_or_else(|error| {
                tracing::warn!(%error, "a fortnight of the ledger cannot be summed");
                false
            });
            // A history is summed in a quarter of the time at most, since other writers wait for it.
            thread::park_timeout(if found { 3 * started.elapsed() } else { FORTNIGHT_PAUSE });
        })?;

        // A lone click goes to Redis at once, and those that follow it go together.
        jobs.repeat("redis", |blog| {
            if let Some(redis) = blog.redis() {
                blog.scoreboard.await_click(TICK);
                redis.reconnect();
                blog.share();
                thread::park_timeout(TICK);
            } else {
                thread::park();
            }
        })?;
        Ok(jobs)
    }

    fn repeat(
        &mut self,
        name: &str,
        mut job: impl FnMut(&Blog) + Send + 'static,
    ) -> std::io::Result<()> {
        let (blog, stopping) = (self.blog.clone(), self.stopping.clone());
        self.threads.push(thread::Builder::new().name(name.into()).spawn(move || {
            while !stopping.load(Ordering::Acquire) {
                job(&blog);
            }
        })?);
        Ok(())
    }

    /// Ends the jobs and commits every click. Call it once no more requests can come.
    pub fn stop(self) -> anyhow::Result<()> {
        self.stopping.store(true, Ordering::Release);
        self.threads.iter().for_each(|thread| thread.thread().unpark());
        let started = Instant::now();
        while let Err(error) = self.blog.commit_all() {
            if started.elapsed() > STOP_PATIENCE {
                return Err(anyhow!(
                    "{} clicks are lost: {error}",
                    self.blog.scoreboard.uncommitted()
                ));
            }
            thread::sleep(TICK);
        }
        self.blog.share();
        for thread in self.threads {
            thread.join().map_err(|_| anyhow!("a job had panicked"))?;
        }
        Ok(self.blog.node.iter().try_for_each(|node| node.data_lock.unlock())?)
    }
}

impl Blog {
    /// Does now all that the jobs would do in time.
    pub fn flush(&self) -> Result<()> {
        self.commit_all()?;
        self.tick(false)?;
        while self.sum_fortnight()? {}
        if let Some(redis) = self.redis() {
            // The first exchange may only find that the link is dead.
            self.share();
            redis.reconnect();
            self.share();
        }
        self.update_index()
    }

    fn tick(&self, commit: bool) -> Result<()> {
        self.scoreboard.expire_boosts(self.now());
        if commit { self.commit() } else { self.catch_up() }?;
        self.publish_due()
    }

    /// A batch may be sealed already, with more clicks behind it.
    pub(super) fn commit_all(&self) -> Result<()> {
        for _ in 0..2 {
            if self.scoreboard.seal().is_some() {
                self.commit()?;
            }
        }
        Ok(())
    }

    /// Logs an outage once when it begins and once when it ends.
    fn note_sql(&self, outcome: Result<()>) {
        let Some(node) = &self.node else { return };
        let trouble = outcome.err().map(|error| error.to_string());
        match (std::mem::replace(&mut *node.sql_trouble.lock(), trouble.clone()), trouble) {
            (None, Some(error)) => {
                tracing::error!(%error, "clicks are kept in memory until SQL is back")
            }
            (Some(_), None) => tracing::info!("{} is back", self.location),
            _ => {}
        }
    }
}
