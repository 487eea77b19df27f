//! Writing and reading comments.

use jiff::SignedDuration;

use super::reading::listed;
use super::{Blog, Error, Result, Visitor, moderation};
use crate::db::{self, Connection};
use crate::domain::article::{Article, ArticleId};
use crate::domain::comment::{self, Comment, CommentId, CommentState, PER_MINUTE, Remark, Thread};
use crate::domain::paging::Paging;
use crate::domain::refusal::Refusal;
use crate::domain::user::User;
use crate::formats::markdown;
use crate::mail::Letter;

pub(super) const PER_PAGE: usize = 100;
/// The same words from the same person within this time are one comment that was sent twice.
const RESENDING: SignedDuration = SignedDuration::from_mins(60);
/// A private address may hide everyone, so it gets the allowance of this many browsers.
const BROWSERS_PER_PRIVATE_ADDRESS: u32 = 20;

/// A page of an article's approved comments.
pub struct Discussion {
    pub threads: Vec<Thread>,
    pub paging: Paging,
}

impl Blog {
    /// Returns the comment's id and the page of the discussion that it is on, or `None` if it waits.
    pub fn comment(
        &self,
        visitor: &Visitor,
        id: ArticleId,
        reply_to: Option<CommentId>,
        name: &str,
        body: &str,
    ) -> Result<Option<(CommentId, usize)>> {
        let withdrawn = |error: Error| error.or_gone(|t| t.article_withdrawn);
        self.article_stamp(id).ok_or(Error::NotFound).map_err(withdrawn)?;
        let staff = self.staff(visitor)?;
        let remark = Remark::parse(staff.as_ref().map_or(name, |user| &user.name), body)?;
        if staff.is_none() {
            self.admit_comment(visitor)?;
        }
        let (day, source) = self.provenance(visitor, staff.as_ref());
        let (settings, guest) = (self.settings(), visitor.guest.digest());
        let html = markdown::comment(&remark.body);
        let links = html.as_str().matches("<a ").count();
        let all_said = format!("{} {} {}", remark.name, remark.body, html.text());
        let has_held_word = comment::has_any(&all_said, &settings.held_words);

        let (new, place) = self.change(|change| {
            let article = listed(change, id).map_err(withdrawn)?;
            let known = db::comments::has_approved(change, &guest)?;
            let held =
                staff.is_none() && (has_held_word || settings.moderation.holds(known, links));
            let mut comment = Comment {
                id: 0,
                article: id,
                parent: thread_of(change, id, reply_to)?,
                user: staff.as_ref().map(|user| user.id),
                name: remark.name,
                html,
                state: if held { CommentState::Waiting } else { CommentState::Approved },
                day,
                source,
                written_at: self.now(),
            };
            let since = comment.written_at - RESENDING;
            if let Some(first) =
                db::comments::duplicate_of(change, &comment, &remark.body, &guest, since)?
            {
                return Ok((None, place_of(change, &first)?));
            }
            // A browser that staff once used must not vouch for the guest who uses it next.
            let guest = staff.is_none().then_some(guest.as_str());
            comment.id = db::comments::insert(change, &comment, &remark.body, guest)?;
            if !held {
                moderation::tally(change, &comment, 1)?;
            }
            let place = place_of(change, &comment)?;
            Ok((Some((article, comment)), place))
        })?;
        if let Some((article, comment)) = new
            && let Err(error) = self.tell_author(&article, &comment, &remark.body)
        {
            tracing::warn!(%error, "the author cannot be told of a comment");
        }
        Ok(place)
    }

    pub fn discussion(&self, id: ArticleId, page: usize) -> Result<(Article, Discussion)> {
        self.db
            .snapshot(|connection| Ok((listed(connection, id)?, discussion(connection, id, page)?)))
    }

    /// An approved comment on this article.
    pub fn approved_comment(&self, id: ArticleId, comment: CommentId) -> Result<Option<Comment>> {
        self.db.read(|connection| approved(connection, id, comment))
    }

    fn admit_comment(&self, visitor: &Visitor) -> Result<()> {
        let (throttle, address) = (&self.throttles.comments, visitor.address.subscriber());
        let admitted = match visitor.address.is_private() {
            true => {
                throttle.admit(visitor.guest.reveal(), PER_MINUTE, self.now())
                    && throttle.admit(
                        address,
                        PER_MINUTE * BROWSERS_PER_PRIVATE_ADDRESS,
                        self.now(),
                    )
            }
            false => throttle.admit(address, PER_MINUTE, self.now()),
        };
        let refusal = || Error::TooOften(Refusal::new(|t| t.too_many_comments).with(PER_MINUTE));
        admitted.then_some(()).ok_or_else(refusal)
    }

    fn tell_author(&self, article: &Article, comment: &Comment, body: &str) -> Result<()> {
        let Some(mailer) = self.node.as_ref().and_then(|node| node.mailer.as_ref()) else {
            return Ok(());
        };
        let author = self.db.read(|connection| db::users::find(connection, article.author))?;
        let wants_it = |author: &User| {
            !author.email.is_empty() && !author.disabled && comment.user != Some(author.id)
        };
        let Some(author) = author.filter(wants_it) else { return Ok(()) };

        let (settings, url) = (self.settings(), self.public_url());
        let t = settings.language.catalogue();
        let next_step = match comment.state {
            CommentState::Waiting => t.mail_waiting.with(format!("{url}/admin/comments")),
            _ => t.mail_shown.with(format!("{url}{}#comments", article.path())),
        };
        let chosen = Some(settings.mail_from.as_str()).filter(|from| !from.is_empty());
        mailer.send(Letter {
            from_name: settings.title.clone(),
            from: chosen.or(mailer.own_address()).unwrap_or(&author.email).to_owned(),
            subject: t.mail_subject.with_both(&comment.name, &article.title),
            text: format!("{body}\n\n-- \n{next_step}\n"),
            to: author.email,
        });
        Ok(())
    }
}

pub(super) fn discussion(
    connection: &mut Connection,
    id: ArticleId,
    page: usize,
) -> Result<Discussion> {
    let order = comment::in_thread_order(&db::comments::approved_on(connection, id)?);
    let paging = Paging::new(page, PER_PAGE, order.len()).ok_or(Error::NotFound)?;
    let comments = match &order[paging.range()] {
        [] => Vec::new(),
        ids => db::comments::among(connection, None, ids)?,
    };
    Ok(Discussion { threads: comment::threads(comments), paging })
}

/// The comment's id and the page of the discussion that it is on, if it is shown.
fn place_of(connection: &mut Connection, comment: &Comment) -> Result<Option<(CommentId, usize)>> {
    if comment.state != CommentState::Approved {
        return Ok(None);
    }
    let order = comment::in_thread_order(&db::comments::approved_on(connection, comment.article)?);
    Ok(order
        .iter()
        .position(|&other| other == comment.id)
        .map(|at| (comment.id, at / PER_PAGE + 1)))
}

fn approved(
    connection: &mut Connection,
    id: ArticleId,
    comment: CommentId,
) -> Result<Option<Comment>> {
    let found = db::comments::among(connection, None, &[comment])?.pop();
    Ok(found.filter(|found| found.article == id && found.state == CommentState::Approved))
}

/// A reply to a reply joins the same thread, and a reply to a comment that is gone opens its own.
fn thread_of(
    connection: &mut Connection,
    id: ArticleId,
    reply_to: Option<CommentId>,
) -> Result<Option<CommentId>> {
    let mut find =
        |comment: Option<CommentId>| comment.map(|c| approved(connection, id, c)).transpose();
    let Some(answered) = find(reply_to)?.flatten() else { return Ok(None) };
    Ok(Some(find(answered.parent)?.flatten().map_or(answered.id, |opening| opening.id)))
}
