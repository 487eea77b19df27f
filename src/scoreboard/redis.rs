//! Redis: the live counts and boards that all nodes share. Nothing is kept only here.

use std::time::{Duration, Instant};
use std::{fmt, thread};

use ::redis::{
    Client, Connection, ConnectionInfo, IntoConnectionInfo, Pipeline, RedisError, RedisResult, cmd,
    pipe,
};
use anyhow::{Context, bail};
use foldhash::HashMap;
use parking_lot::Mutex;

use super::Scoreboard;
use crate::domain::article::ArticleId;
use crate::domain::board::{Place, RANKING_LENGTH, TRENDING_KEPT};

const CONNECT_LIMIT: Duration = Duration::from_secs(2);
/// A commit waits for the exchange before it, so this and its interval must stay under 2 s.
const REPLY_LIMIT: Duration = Duration::from_millis(500);
const REBUILD_PER_MEMBER: Duration = Duration::from_micros(15);
const REBUILD_INTERVAL: Duration = Duration::from_secs(60);
/// With nothing to send, Redis is checked less and less often, down to this. Hosts charge by the command.
const LONGEST_SILENCE: Duration = Duration::from_secs(30);
const MEMBERS_PER_COMMAND: usize = 5000;
/// Under a millisecond of Redis's work.
const MEMBERS_PER_STEP: usize = 256;
/// How long an exchange may spend on short steps, which are slow with a busy core or a distant Redis.
const LEISURE: Duration = Duration::from_millis(80);

pub struct Redis {
    client: Client,
    /// The site's code, which is in every key.
    site: Mutex<String>,
    link: Mutex<Option<Link>>,
    /// Why there is no link, once that has been logged.
    trouble: Mutex<Option<String>>,
}

struct Link {
    connection: Connection,
    /// `None` until a rebuild, which every new link starts with.
    rebuilt: Option<Instant>,
    /// When there was last anything to send, and when Redis was last asked anything.
    sent: Instant,
    asked: Instant,
    trending: Vec<Place>,
}

impl Link {
    /// Gives way between steps, so that a Redis on the pages' core does not hold them up.
    /// Returns the replies that are not ignored.
    fn send_in_steps<T>(
        &mut self,
        mut rest: &[T],
        hurry_at: Instant,
        write: impl Fn(&mut Pipeline, &[T]),
    ) -> RedisResult<Vec<f64>> {
        let mut replies = Vec::new();
        while !rest.is_empty() {
            let most = if Instant::now() < hurry_at { MEMBERS_PER_STEP } else { usize::MAX };
            let (step, later) = rest.split_at(rest.len().min(most));
            let mut commands = pipe();
            write(&mut commands, step);
            replies.extend(commands.query::<Vec<f64>>(&mut self.connection)?);
            rest = later;
            thread::yield_now();
        }
        Ok(replies)
    }
}

impl Redis {
    /// Fails on a wrong URL or password. A server that is merely down is waited for.
    pub fn open(url: &str, site: &str) -> anyhow::Result<Self> {
        const FORM: &str = "REDIS_URL must look like redis://user:password@host:port/db, \
            with any # / ? or % in the password percent-encoded";
        // An @ after the host means that the password was cut short, and parts of it look like a host.
        if url::Url::parse(url).context(FORM)?[url::Position::BeforePath..].contains('@') {
            bail!(FORM);
        }
        let redis = Self {
            client: Client::open(without_greeting(url).context(FORM)?)?,
            site: Mutex::new(site.into()),
            link: Mutex::default(),
            trouble: Mutex::default(),
        };
        match redis.connect() {
            Ok(link) => *redis.link.lock() = Some(link),
            Err(error) if is_passing(&error) => redis.report(&error),
            Err(error) => bail!("cannot use {redis}: {error}"),
        }
        Ok(redis)
    }

    /// Why Redis is not in use, if it is not.
    pub fn trouble(&self) -> Option<String> {
        self.trouble.lock().clone()
    }

    /// The counts as they stand, or `None` if no server has filled Redis yet.
    pub fn clicks(&self) -> anyhow::Result<Option<HashMap<ArticleId, i64>>> {
        let mut link = self.connect().with_context(|| format!("cannot reach {self}"))?;
        let (members, built): (Vec<(String, f64)>, bool) = pipe()
            .zrange_withscores(self.key("clicks"), 0, -1)
            .exists(self.key("built"))
            .query(&mut link.connection)?;
        Ok(built.then(|| counts(members).collect()))
    }

    /// Deletes this site's keys, if Redis can be reached.
    pub fn forget(&self) {
        let keys = ["clicks", "trending", "built"].map(|name| self.key(name));
        if let Err(error) =
            self.connect().and_then(|mut link| cmd("UNLINK").arg(&keys).exec(&mut link.connection))
        {
            self.report(&error);
        }
    }

    /// Moves to the keys of a site that has a new code, and has them rebuilt.
    pub fn move_to(&self, site: &str) {
        let mut link = self.link.lock();
        if *self.site.lock() == site {
            return;
        }
        if let Some(link) = link.as_mut() {
            self.forget();
            link.rebuilt = None;
        }
        *self.site.lock() = site.into();
    }

    /// Whether it is time to check, with nothing to send, that Redis still holds what it should.
    pub fn is_due_a_check(&self) -> bool {
        self.link.lock().as_ref().is_some_and(|link| {
            let silence = (link.sent.elapsed() / 2).min(LONGEST_SILENCE);
            link.rebuilt.is_none() || link.asked.elapsed() >= silence
        })
    }

    /// Tries once to get a lost link back. It holds no lock meanwhile, so commits do not wait for it.
    pub fn reconnect(&self) {
        if self.link.lock().is_none() {
            match self.connect() {
                Ok(link) => *self.link.lock() = Some(link),
                Err(error) => self.report(&error),
            }
        }
    }

    /// Sends this node's news and hears the others'.
    ///
    /// After any error the link is dropped and nothing is retried, since an increment that timed out
    /// may still run. The next link starts with a rebuild, which mends either outcome.
    pub fn exchange(&self, scoreboard: &Scoreboard) {
        let mut slot = self.link.lock();
        let Some(link) = slot.as_mut() else { return };
        link.asked = Instant::now();
        // If nothing has been sent since the last rebuild, nothing can have drifted.
        let fresh =
            link.rebuilt.is_some_and(|at| at.elapsed() < REBUILD_INTERVAL || at >= link.sent);
        let updated = if fresh { self.update(link, scoreboard) } else { Ok(false) };
        match updated.and_then(|built| if built { Ok(()) } else { self.rebuild(link, scoreboard) })
        {
            Ok(()) if self.trouble.lock().take().is_some() => tracing::info!("{self} is back"),
            Ok(()) => {}
            Err(error) => {
                *slot = None;
                scoreboard.stop_sharing();
                self.report(&error);
            }
        }
    }

    /// Returns whether Redis still holds what a rebuild put there. If not, its counts mean nothing.
    fn update(&self, link: &mut Link, scoreboard: &Scoreboard) -> RedisResult<bool> {
        let (clicks, update) = (self.key("clicks"), scoreboard.take_update());
        if !update.increments.is_empty() || !update.floors.is_empty() || !update.removals.is_empty()
        {
            link.sent = Instant::now();
        }
        let hurry_at = Instant::now() + LEISURE;
        let live = link.send_in_steps(&update.increments, hurry_at, |commands, increments| {
            for &(id, more) in increments {
                commands.cmd("ZINCRBY").arg(&clicks).arg(more).arg(member(id));
            }
        })?;
        link.send_in_steps(&update.floors, hurry_at, |commands, floors| {
            raise(commands, &clicks, floors)
        })?;

        let mut commands = pipe();
        for ids in update.removals.chunks(MEMBERS_PER_COMMAND) {
            commands.zrem(&clicks, ids.iter().copied().map(member).collect::<Vec<_>>()).ignore();
        }
        let trending = scoreboard.trending(TRENDING_KEPT);
        if trending != link.trending {
            self.replace_trending(commands.atomic(), &trending);
            link.trending = trending;
        }
        commands
            .zrevrange_withscores(&clicks, 0, RANKING_LENGTH as isize - 1)
            .cmd("EXISTS")
            .arg(&[self.key("built"), self.key("trending")]);
        let (top, keys): (Vec<(String, f64)>, usize) = commands.query(&mut link.connection)?;
        // Eviction takes one key and leaves the others, so the leader's count is checked too.
        let has_leader = top.first().map_or(0, |leader| leader.1 as i64) >= update.leader;
        let built = has_leader && keys > usize::from(!link.trending.is_empty());

        if built {
            let own =
                update.increments.iter().zip(live).map(|(&(id, _), score)| (id, score as i64));
            scoreboard.hear(own.chain(counts(top)));
        }
        Ok(built)
    }

    /// Replaces all that Redis holds with the ledger plus this node's uncommitted clicks.
    fn rebuild(&self, link: &mut Link, scoreboard: &Scoreboard) -> RedisResult<()> {
        let (clicks, mut commands) = (self.key("clicks"), pipe());
        commands.atomic().unlink(&clicks).ignore();
        let counts = scoreboard.start_sharing();
        raise(&mut commands, &clicks, &counts);
        link.trending = scoreboard.trending(TRENDING_KEPT);
        self.replace_trending(&mut commands, &link.trending);
        // It is one transaction, so nothing is heard until the last member is in.
        let limit = REPLY_LIMIT.max(REBUILD_PER_MEMBER * counts.len() as u32);
        link.connection.set_read_timeout(Some(limit))?;
        commands.set(self.key("built"), 1).exec(&mut link.connection)?;
        link.connection.set_read_timeout(Some(REPLY_LIMIT))?;
        link.rebuilt = Some(Instant::now());
        Ok(())
    }

    fn replace_trending(&self, commands: &mut Pipeline, board: &[Place]) {
        let key = self.key("trending");
        let scores: Vec<_> = board.iter().map(|place| (place.id, place.score)).collect();
        raise(commands.unlink(&key).ignore(), &key, &scores);
    }

    fn connect(&self) -> RedisResult<Link> {
        let mut connection = self.client.get_connection_with_timeout(CONNECT_LIMIT)?;
        connection.set_read_timeout(Some(REPLY_LIMIT))?;
        connection.set_write_timeout(Some(REPLY_LIMIT))?;
        // Unlike a PING, this also shows whether an ACL user may use our keys.
        cmd("EXISTS").arg(self.key("built")).exec(&mut connection)?;
        let now = Instant::now();
        Ok(Link { connection, rebuilt: None, sent: now, asked: now, trending: Vec::new() })
    }

    fn report(&self, error: &RedisError) {
        if self.trouble.lock().replace(error.to_string()).is_none() {
            tracing::warn!(%error, "{self} is unavailable; counting goes on without it");
        }
    }

    /// The braces keep a site's keys on one shard of a cluster.
    fn key(&self, name: &str) -> String {
        format!("hotpress:{{{}}}:{name}", self.site.lock())
    }
}

impl fmt::Display for Redis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Redis at {}", self.client.get_connection_info().addr())
    }
}

/// Raises these members to at least these scores.
fn raise(commands: &mut Pipeline, key: &str, scores: &[(ArticleId, i64)]) {
    for scores in scores.chunks(MEMBERS_PER_COMMAND) {
        let members: Vec<_> = scores.iter().map(|&(id, score)| (score, member(id))).collect();
        commands.cmd("ZADD").arg(key).arg("GT").arg(members).ignore();
    }
}

/// Redis orders ties as text, so with the zeros the higher id comes first.
fn member(id: ArticleId) -> String {
    format!("{:010}", id.0)
}

/// Telling the server the library's name is one more thing that an ACL would have to allow.
fn without_greeting(url: &str) -> RedisResult<ConnectionInfo> {
    let info = url.into_connection_info()?;
    let settings = info.redis_settings().clone().set_skip_set_lib_name();
    Ok(info.set_redis_settings(settings))
}

fn counts(members: Vec<(String, f64)>) -> impl Iterator<Item = (ArticleId, i64)> {
    members.into_iter().filter_map(|(member, score)| Some((member.parse().ok()?, score as i64)))
}

fn is_passing(error: &RedisError) -> bool {
    error.is_io_error() || matches!(error.code(), Some("LOADING" | "BUSY" | "MASTERDOWN"))
}
