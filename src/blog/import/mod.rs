//! Moving in from another blog. Nothing here uses the network.

mod files;
mod folder;
mod settling;
mod site;
mod source;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use foldhash::HashSet;

use self::files::Files;
use self::settling::Ready;
use super::{Blog, Result};
use crate::db::{self, old_addresses::Target};
use crate::domain::arrival::{Arrival, Report};
use crate::domain::article::{Kind, Status};
use crate::domain::refusal::Refusal;
use crate::domain::user::User;
use crate::system::budget::{HEAVY_BYTES, Share};

/// Posts are stored a batch to a transaction, which is short enough not to hold up a running server.
const BATCH_POSTS: usize = 100;
const BATCH_BYTES: usize = 2 << 20;
const TURN: Duration = Duration::from_millis(200);
/// An import puts pages in the navigation until it has this many.
const PAGES_IN_NAVIGATION: usize = 5;

pub struct Import {
    pub path: PathBuf,
    /// The file's name, if it was uploaded. Then nothing else on the disk is read.
    pub uploaded_as: Option<String>,
    /// The old site's uploads.
    pub media: Option<PathBuf>,
    pub dry_run: bool,
}

struct Run<'a> {
    blog: &'a Blog,
    import: &'a Import,
    files: Files<'a>,
    staff: Vec<User>,
    pages_in_navigation: usize,
    origins: HashSet<String>,
    batch: Vec<Ready>,
    /// The whole budget for heavy work, and since when it has been held.
    share: Option<(Share, Instant)>,
    report: Report,
    progress: &'a mut dyn FnMut(usize, usize),
}

impl Blog {
    /// `progress` hears how many items are done, and of how many. It reserves its own memory.
    pub fn import(
        &self,
        import: &Import,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Report> {
        let pages = db::articles::Filter { kinds: &[Kind::Page], ..Default::default() };
        let mut run = Run {
            blog: self,
            import,
            files: Files::new(self, import)?,
            staff: self.users()?,
            pages_in_navigation: self
                .db
                .read(|connection| db::articles::count(connection, &pages))?,
            origins: HashSet::default(),
            batch: Vec::new(),
            share: None,
            report: Report::default(),
            progress,
        };
        run.take_turn();
        source::read(&mut run)?;
        run.files.take_the_rest(&mut run.report)?;
        run.store_batch()?;
        Ok(Report { files: run.files.count(), ..run.report })
    }
}

impl Run<'_> {
    /// What a post needs is not known until it has been read, so an import takes the whole budget. Between
    /// posts it goes to the back of the queue. A command has nobody to share with.
    fn take_turn(&mut self) {
        let is_over = self.share.as_ref().is_none_or(|(_, since)| since.elapsed() > TURN);
        if is_over && self.blog.node.is_some() {
            self.share = None;
            self.share = Some((self.blog.budget.reserve_blocking(HEAVY_BYTES), Instant::now()));
        }
    }

    fn note(&mut self, label: impl ToString, note: Refusal) {
        self.report.notes.push((label.to_string(), note));
    }

    /// `near` is the folders in which the post's own images may be.
    fn take(&mut self, mut arrival: Arrival, near: &[&Path]) -> Result<()> {
        self.take_turn();
        // Untidy exports give two posts one id.
        if !self.origins.insert(arrival.origin.clone()) {
            arrival.origin += &format!(
                " {:x}",
                crc32fast::hash(format!("{}{}", arrival.title, arrival.body).as_bytes())
            );
            if !self.origins.insert(arrival.origin.clone()) {
                self.report.known += 1;
                return Ok(());
            }
        }
        if let Some(here) =
            self.blog.db.read(|connection| settling::earlier(connection, &arrival))?
        {
            if here.is_public() && arrival.status == Status::Draft {
                self.note(&arrival.label, Refusal::new(|t| t.import_still_public));
            }
            self.report.known += 1;
            return Ok(());
        }
        if arrival.kind == Kind::Page && arrival.status != Status::Draft && arrival.own_id.is_none()
        {
            self.pages_in_navigation += 1;
            if self.pages_in_navigation > PAGES_IN_NAVIGATION {
                arrival.kind = Kind::UnlistedPage;
                arrival.notes.push(Refusal::new(|t| t.import_unlisted));
            }
        }
        self.files.relink(&mut arrival, near)?;
        let ready = Ready::of(&mut arrival, &self.staff, self.blog.now());

        let mut said = HashSet::default();
        for note in arrival.notes.drain(..).filter(|note| said.insert(note.to_string())) {
            self.report.notes.push((arrival.label.clone(), note));
        }
        match ready {
            Ok(ready) => self.batch.push(ready),
            Err(refusal) => {
                self.note(&arrival.label, Refusal::new(|t| t.import_skipped).with(refusal))
            }
        }
        if self.batch.len() >= BATCH_POSTS
            || self.batch.iter().map(Ready::size).sum::<usize>() >= BATCH_BYTES
        {
            self.store_batch()?;
        }
        Ok(())
    }

    /// A post and its origin are stored together, so a run that is interrupted can simply be repeated.
    fn store_batch(&mut self) -> Result<()> {
        let (batch, moved) = (std::mem::take(&mut self.batch), self.files.take_moved());
        batch.iter().for_each(|ready| ready.count_in(&mut self.report, self.blog.now()));
        if self.import.dry_run || (batch.is_empty() && moved.is_empty()) {
            return Ok(());
        }
        self.blog.change(|change| {
            let claims: Vec<_> =
                moved.into_iter().map(|(old, new)| (old, Target::Path(new))).collect();
            db::old_addresses::claim(change, &claims)?;
            settling::store(change, batch, self.blog)
        })
    }
}
