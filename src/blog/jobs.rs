//! What a server does by the clock, each on a thread of its own so that no store holds up another.
//!
//! A job that fails or panics is noted for `/healthz` and run again.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::anyhow;

use super::health::Job;
use super::{Blog, Result};

const TICK: Duration = Duration::from_millis(250);
const COMMIT_INTERVAL: Duration = Duration::from_millis(900);
const SECOND: Duration = Duration::from_secs(1);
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

        jobs.repeat(Job::Sync, TICK, |blog| {
            blog.scoreboard.expire_boosts(blog.now());
            blog.catch_up().map(|()| TICK)
        })?;

        jobs.repeat(Job::Ledger, COMMIT_INTERVAL, |blog| {
            let started = Instant::now();
            // A full disk and a read-only server still answer reads, so the sync would not notice them.
            if !blog.commit()? {
                blog.db.check_writable()?;
            }
            Ok(COMMIT_INTERVAL.saturating_sub(started.elapsed()).max(TICK))
        })?;

        jobs.repeat(Job::Schedule, SECOND, |blog| blog.publish_due().map(|()| TICK))?;
        jobs.repeat(Job::Search, 2 * SECOND, |blog| blog.update_index().map(|()| TICK))?;
        jobs.repeat(Job::Clock, SECOND, |blog| blog.adjust_clock().map(|()| SECOND))?;
        jobs.repeat(Job::Disk, SECOND, |blog| blog.check_disks().map(|()| SECOND))?;

        // These two work for only a part of the time, since readers and other writers wait for them.
        jobs.repeat(Job::Fortnights, 5 * SECOND, |blog| {
            let started = Instant::now();
            Ok(if blog.sum_fortnight()? { 3 * started.elapsed() } else { FORTNIGHT_PAUSE })
        })?;
        jobs.repeat(Job::Rendering, 5 * SECOND, |blog| {
            let started = Instant::now();
            Ok(if blog.render_outdated()? { started.elapsed() } else { SECOND })
        })?;

        // A lone click goes to Redis at once, and those that follow it go together.
        jobs.repeat(Job::Redis, TICK, |blog| {
            let Some(redis) = blog.redis() else { return Ok(FORTNIGHT_PAUSE) };
            let has_news = blog.scoreboard.await_news(TICK);
            redis.reconnect();
            if !has_news && !redis.is_due_a_check() {
                return Ok(Duration::ZERO);
            }
            blog.share();
            Ok(TICK)
        })?;
        Ok(jobs)
    }

    /// `work` returns the pause until its next run. After a failure that is `retry`.
    fn repeat(
        &mut self,
        job: Job,
        retry: Duration,
        work: fn(&Blog) -> Result<Duration>,
    ) -> std::io::Result<()> {
        let (blog, stopping) = (self.blog.clone(), self.stopping.clone());
        self.threads.push(thread::Builder::new().name(job.to_string()).spawn(move || {
            while !stopping.load(Ordering::Acquire) {
                let outcome = catch_unwind(AssertUnwindSafe(|| work(&blog)));
                let outcome = outcome.unwrap_or_else(|_| Err(anyhow!("it panicked").into()));
                thread::park_timeout(blog.note_outcome(job, outcome).unwrap_or(retry));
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
        self.scoreboard.expire_boosts(self.now());
        self.catch_up()?;
        self.publish_due()?;
        while self.sum_fortnight()? {}
        while self.render_outdated()? {}
        if let Some(redis) = self.redis() {
            // The first exchange may only find that the link is dead.
            self.share();
            redis.reconnect();
            self.share();
        }
        self.update_index()
    }
}
