//! Writing: the one way in which an article is saved, and its way into and out of the bin.

use jiff::Timestamp;

use super::{Blog, Error, Result, Token, revisions};
pub use crate::db::articles::Filter;
use crate::db::old_addresses::Target;
use crate::db::{self, Change, Connection};
use crate::domain::article::{Article, ArticleId, Kind, Manuscript, Status, Writing};
use crate::domain::old_address;
use crate::domain::paging::Paging;
use crate::domain::refusal::Refusal;
use crate::domain::revision::{Revision, Snapshot};
use crate::domain::slug::Slug;
use crate::domain::tag::Tag;
use crate::domain::user::User;
use crate::formats::markdown::{self, Rendered};

const LIST_LENGTH: usize = 50;

/// What a save goes over.
#[derive(Clone, Default)]
pub struct Save {
    /// `None` for a new article.
    pub id: Option<ArticleId>,
    /// The version that the author started from. If there is a newer one, the save is refused.
    pub version: Option<i32>,
    /// Whether the author takes it to be published or scheduled. If that is wrong, the save is refused.
    pub is_out: Option<bool>,
    /// Names the open editor, if the save comes from one.
    pub editor: Option<Token>,
    /// The editor numbers its saves, so that one that was held up cannot undo a later one.
    pub sequence: i32,
    /// It comes from another blog, and gets no revision until it is first edited.
    pub imported: bool,
    /// The id that a new article had in an export.
    pub new_id: Option<ArticleId>,
    /// It is to change nothing for readers, as when the editor saves by itself.
    pub automatic: bool,
}

pub struct Saved {
    pub article: Article,
    /// The revision that holds the text, if it was only put aside and the article is as it was.
    pub put_aside: Option<i32>,
}

pub struct Editing {
    pub article: Article,
    pub writing: Writing,
    /// Changes that were put aside and never published: the latest of each editor, newest first.
    pub unsaved: Vec<Revision>,
}

impl Blog {
    pub fn save(&self, user: &User, save: Save, manuscript: Manuscript) -> Result<Saved> {
        let rendered = markdown::article(&manuscript.body)?;
        self.change(|change| store(change, user, save, manuscript, rendered, self.now()))
            .map_err(|error| error.or_gone(|t| t.article_purged))
    }

    pub fn editing(&self, user: &User, id: ArticleId) -> Result<Editing> {
        self.db.snapshot(|connection| {
            let article = changeable(connection, user, id)?;
            let unsaved = revisions::put_aside(connection, &article)?;
            Ok(Editing { article, writing: db::texts::writing(connection, id)?, unsaved })
        })
    }

    /// An article in any state, without its text.
    pub fn article(&self, user: &User, id: ArticleId) -> Result<Article> {
        self.db.read(|connection| changeable(connection, user, id))
    }

    /// The articles that this user may change.
    pub fn articles(
        &self,
        user: &User,
        filter: Filter,
        page: usize,
    ) -> Result<(Vec<Article>, Paging)> {
        let filter = Filter { author: user.reach(), ..filter };
        self.db.read(|connection| {
            let paging =
                Paging::nearest(page, LIST_LENGTH, db::articles::count(connection, &filter)?);
            Ok((db::articles::page(connection, &filter, paging)?, paging))
        })
    }

    /// Puts an article in the bin, or brings it back as it was.
    pub fn set_in_bin(&self, user: &User, id: ArticleId, in_bin: bool) -> Result<()> {
        self.amend(user, id, |article| article.in_bin = in_bin)
    }

    /// Deletes for good an article that is in the bin.
    pub fn purge(&self, user: &User, id: ArticleId) -> Result<()> {
        self.change(|change| match changeable(change, user, id)?.in_bin {
            true => Ok(db::articles::purge(change, id)?),
            false => Err(Error::Gone(Refusal::new(|t| t.not_in_bin))),
        })
    }

    pub(super) fn amend(
        &self,
        user: &User,
        id: ArticleId,
        amend: impl FnOnce(&mut Article),
    ) -> Result<()> {
        self.change(|change| {
            let mut article = changeable(change, user, id)?;
            amend(&mut article);
            db::articles::update(change, &article)?;
            give_own_address(change, &mut article)?;
            Ok(db::site::mark_edited(change)?)
        })
    }

    /// Publishes scheduled articles whose time has come. Any node may be the first to.
    pub(super) fn publish_due(&self) -> Result<()> {
        const AT_A_TIME: i64 = 100;
        let now = self.now();
        if self.seen.lock().due.is_none_or(|due| due > now) {
            return Ok(());
        }
        self.change(|change| {
            for article in db::articles::scheduled(change, AT_A_TIME)? {
                if article.dated() <= now {
                    db::articles::update(
                        change,
                        &Article { status: Status::Published, ..article },
                    )?;
                }
            }
            Ok(db::site::mark_edited(change)?)
        })
    }
}

pub(super) fn changeable(
    connection: &mut Connection,
    user: &User,
    id: ArticleId,
) -> Result<Article> {
    let article = db::articles::find(connection, id)?.ok_or(Error::NotFound)?;
    if user.may_change(&article) { Ok(article) } else { Err(Error::Forbidden) }
}

/// The article that a save goes over, unless it is new. Fails if that has changed since the text was read.
fn predecessor(change: &mut Change, user: &User, save: &Save) -> Result<Option<Article>> {
    // An editor whose last save got no answer neither makes a second draft nor conflicts with itself.
    let editor = save.editor.as_ref().map(Token::digest);
    let id = match (save.id, &editor) {
        (None, Some(editor)) => db::articles::saved_from(change, editor)?.map(|own| own.id),
        (id, _) => id,
    };
    let Some(id) = id else { return Ok(None) };
    let before = changeable(change, user, id)?;
    let is_current = save.version.is_none_or(|version| version == before.version)
        && save.is_out.is_none_or(|is_out| is_out == (before.status != Status::Draft));
    let is_later =
        |saved: &Revision| Some(&saved.editor) == editor.as_ref() && saved.sequence > save.sequence;
    let is_overtaken = db::revisions::of(change, id)?.iter().any(is_later);
    match (is_current || editor.as_ref() == Some(&before.editor)) && !is_overtaken {
        true => Ok(Some(before)),
        false => Err(Error::Outdated(before.version)),
    }
}

pub(super) fn store(
    change: &mut Change,
    user: &User,
    save: Save,
    manuscript: Manuscript,
    rendered: Rendered,
    now: Timestamp,
) -> Result<Saved> {
    let before = predecessor(change, user, &save)?;
    let before = before.as_ref();
    let revision = Revision {
        id: 0,
        saved_by: user.name.clone(),
        saved_at: now,
        automatic: save.automatic,
        editor: save.editor.as_ref().map(Token::digest).unwrap_or_default(),
        sequence: save.sequence,
    };
    let snapshot = Snapshot {
        title: manuscript.title.to_string(),
        tags: Tag::list(&manuscript.tags),
        body: manuscript.body.clone(),
    };
    if let Some(before) = before {
        revisions::record_imported(change, before)?;
        // Nothing changes for readers unless the author says so.
        if save.automatic && before.status != Status::Draft {
            let put_aside = Some(revisions::record(change, before.id, &revision, &snapshot)?);
            return Ok(Saved { article: before.clone(), put_aside });
        }
    }

    let old_date = before.and_then(|before| before.published_at);
    if manuscript.status == Status::Scheduled && manuscript.date(old_date).is_none() {
        return Err(Refusal::new(|t| t.schedule_needs_date).into());
    }
    let (status, published_at) = manuscript.timing(old_date, now);
    let own_summary = match (manuscript.summary, before) {
        (None, Some(before)) => db::texts::writing(change, before.id)?.summary,
        (summary, _) => summary.unwrap_or_default(),
    };
    let old_slug =
        before.filter(|before| !before.slug_follows_title()).map(|before| before.slug.clone());
    let slug = manuscript.slug.or(old_slug).filter(|slug| !slug.as_str().is_empty());
    let is_first_draft = status == Status::Draft
        && before.is_none_or(|before| before.slug_follows || before.published_at.is_none());
    let mut article = Article {
        id: before.map(|before| before.id).or(save.new_id).unwrap_or(ArticleId(0)),
        kind: manuscript.kind.or(before.map(|before| before.kind)).unwrap_or(Kind::Article),
        status,
        author: before.map_or(user.id, |before| before.author),
        author_name: before.map_or(&user.name, |before| &before.author_name).clone(),
        slug_follows: is_first_draft && slug.is_none(),
        slug: slug.unwrap_or_else(|| Slug::of(manuscript.title.as_str())),
        title: manuscript.title,
        tags: manuscript.tags,
        summary: if own_summary.is_empty() { rendered.summary } else { own_summary.clone() },
        cover: manuscript.cover.or(before.map(|before| before.cover.clone())).unwrap_or_default(),
        minutes: rendered.minutes,
        published_at,
        updated_at: now,
        in_bin: before.is_some_and(|before| before.in_bin),
        off_boards: before.is_some_and(|before| before.off_boards),
        version: before.map_or(1, |before| before.version + 1),
        editor: revision.editor.clone(),
        html_bytes: rendered.rendering.html.as_str().len(),
    };
    match before {
        Some(_) => db::articles::update(change, &article)?,
        None => article.id = db::articles::insert(change, &article)?,
    }
    give_own_address(change, &mut article)?;
    if let Some(before) = before {
        keep_addresses(change, before, &article)?;
    }
    let writing = Writing { body: manuscript.body, summary: own_summary };
    db::texts::store(change, article.id, &writing, &rendered.rendering)?;
    if !save.imported {
        revisions::record(change, article.id, &revision, &snapshot)?;
    }
    if before.into_iter().chain([&article]).any(|state| state.status != Status::Draft) {
        db::site::mark_edited(change)?;
    }
    Ok(Saved { article, put_aside: None })
}

/// A page's address has no id in it, so the old one must be remembered when it changes.
fn keep_addresses(change: &mut Change, before: &Article, after: &Article) -> Result<()> {
    if !before.is_public() || (before.kind, after.kind) == (Kind::Article, Kind::Article) {
        return Ok(());
    }
    let old = [before.path(), format!("/article/{}", before.id)]
        .into_iter()
        .filter(|old| *old != after.path());
    let claims: Vec<_> =
        old.map(|old| (old_address::normalise(&old), Target::Article(after.id))).collect();
    Ok(db::old_addresses::claim(change, &claims)?)
}

/// A page has no id in its address, so its slug must be its own. A draft has no address yet.
fn give_own_address(change: &mut Change, page: &mut Article) -> Result<()> {
    let has_address = |page: &Article| page.status != Status::Draft && !page.in_bin;
    if page.kind == Kind::Article || !has_address(page) {
        return Ok(());
    }
    let is_rival = |other: &Article| other.id != page.id && has_address(other);
    if page.slug.as_str().is_empty()
        || db::articles::pages_called(change, &page.slug)?.iter().any(is_rival)
    {
        page.slug = page.slug.numbered(page.id);
        db::articles::update(change, page)?;
    }
    Ok(())
}
