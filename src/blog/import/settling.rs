//! Fitting an imported post to this blog's limits, and storing it by the same use case as the editor.

use foldhash::HashMap;
use jiff::Timestamp;

use crate::blog::{Blog, Result, Save, articles, moderation};
use crate::db::old_addresses::{self, Target};
use crate::db::{self, Change, Connection, ledger::Entry};
use crate::domain::arrival::{Arrival, OldComment, Report};
use crate::domain::article::{self, Article, ArticleId, Kind, Manuscript, Status};
use crate::domain::comment::{self, Comment, CommentState};
use crate::domain::day::Day;
use crate::domain::ledger::Sums;
use crate::domain::refusal::Refusal;
use crate::domain::slug::Slug;
use crate::domain::tag::{self, Tag};
use crate::domain::user::{Role, User, UserId};
use crate::domain::{line, link, old_address};
use crate::formats::markdown::{self, Rendered};

const MAX_VIEWS: i64 = 1_000_000_000_000;
const MAX_ADDRESS_BYTES: usize = 2000;

/// A post that has passed every check and been rendered, which is done outside the transaction.
pub(super) struct Ready {
    arrival: Arrival,
    author: User,
    manuscript: Manuscript,
    rendered: Rendered,
}

/// What an earlier run made of this post, or the very article that it was exported from.
pub(super) fn earlier(
    connection: &mut Connection,
    arrival: &Arrival,
) -> db::Result<Option<Article>> {
    if let Some(Target::Article(id)) = old_addresses::find(connection, &arrival.origin)? {
        return db::articles::find(connection, id);
    }
    let namesake =
        arrival.own_id.map(|id| db::articles::find(connection, id)).transpose()?.flatten();
    Ok(namesake
        .filter(|own| own.title.as_str() == arrival.title && own.published_at == arrival.date))
}

impl Ready {
    /// Leaves the label and the notes in `arrival`, and takes the rest.
    pub fn of(arrival: &mut Arrival, staff: &[User], now: Timestamp) -> Result<Self, Refusal> {
        if arrival.status == Status::Scheduled && arrival.date.is_none_or(|date| date <= now) {
            arrival.withhold("future");
        }
        let mut notes = std::mem::take(&mut arrival.notes);
        let mut fit = |text: &str, limit: usize| {
            let text = line::tidy(text);
            if text.chars().count() > limit {
                notes.push(Refusal::new(|t| t.import_shortened).with(limit).with(&text));
            }
            text.chars().take(limit).collect::<String>()
        };
        let title = fit(&arrival.title, article::MAX_TITLE_LENGTH);
        let title = [title.as_str(), &fit(&arrival.slug, article::MAX_TITLE_LENGTH), "Untitled"]
            .into_iter()
            .find(|title| !title.is_empty())
            .map(String::from);
        let tags = arrival
            .tags
            .iter()
            .flat_map(|tags| line::items(tags))
            .filter(|tag| !tag.trim_matches('.').is_empty());
        let mut tags: Vec<_> = tags.map(|tag| fit(&tag, tag::MAX_LENGTH)).collect();
        let mut seen = foldhash::HashSet::default();
        tags.retain(|tag| seen.insert(line::fold(tag)));
        let (summary, byline) = (
            fit(&arrival.summary, article::MAX_SUMMARY_LENGTH),
            fit(&arrival.author, comment::MAX_NAME_LENGTH),
        );
        if tags.len() > tag::MAX_PER_ARTICLE {
            notes.push(
                Refusal::new(|t| t.import_left_out)
                    .with(tags.split_off(tag::MAX_PER_ARTICLE).join(", ")),
            );
        }
        let cover = link::parse_image(&arrival.cover).unwrap_or_else(|refusal| {
            notes.push(refusal);
            String::new()
        });
        let mut taken = std::mem::replace(
            arrival,
            Arrival { label: arrival.label.clone(), notes, ..Arrival::default() },
        );

        let manuscript = Manuscript {
            kind: Some(taken.kind),
            slug: Some(Slug::of(&taken.slug)),
            summary: Some(summary),
            cover: Some(cover),
            publish_at: Some(taken.date),
            ..Manuscript::parse(
                &title.unwrap_or_default(),
                &std::mem::take(&mut taken.body),
                &tags.join(","),
                taken.status,
            )?
        };
        // An account of the author's name gets the post. Otherwise only admins can change it.
        let account = staff.iter().find(|user| line::fold(&user.name) == line::fold(&byline));
        let account = account.or(staff.iter().find(|user| user.is_admin()));
        let name = if byline.is_empty() {
            account.map(|user| user.name.clone()).unwrap_or_default()
        } else {
            byline
        };
        let author = User {
            id: account.map_or(UserId(0), |user| user.id),
            name,
            role: Role::Author,
            email: String::new(),
            disabled: false,
        };
        taken.views = taken.views.clamp(0, MAX_VIEWS);
        Ok(Self {
            rendered: markdown::article(&manuscript.body)?,
            arrival: taken,
            author,
            manuscript,
        })
    }

    pub fn size(&self) -> usize {
        self.manuscript.body.len() + 1000 * self.arrival.comments.len()
    }

    pub fn count_in(&self, report: &mut Report, now: Timestamp) {
        *match (self.arrival.kind, self.manuscript.timing(None, now).0) {
            (Kind::Page | Kind::UnlistedPage, _) => &mut report.pages,
            (_, Status::Published) => &mut report.published,
            (_, Status::Scheduled) => &mut report.scheduled,
            (_, Status::Draft) => &mut report.drafts,
        } += 1;
        report.comments += self.arrival.comments.len();
        report.views += self.arrival.views;
    }
}

pub(super) fn store(change: &mut Change, batch: Vec<Ready>, blog: &Blog) -> Result<()> {
    let (now, today) = (blog.now(), blog.today());
    let (mut views, mut claims) = (Vec::new(), Vec::new());
    for Ready { arrival, author, manuscript, rendered } in batch {
        // Another run may have brought it since it was checked.
        if old_addresses::find(change, &arrival.origin)?.is_some() {
            continue;
        }
        let is_free = |id: &ArticleId| {
            id.0 > 0
                && id.0 < i32::MAX / 2
                && db::articles::find(change, *id).is_ok_and(|found| found.is_none())
        };
        let save =
            Save { imported: true, new_id: arrival.own_id.filter(is_free), ..Save::default() };
        let saved_at = arrival.updated.max(arrival.date).unwrap_or(now).min(now);
        let article =
            articles::store(change, &author, save, manuscript, rendered, saved_at)?.article;

        let addresses = arrival.addresses.iter().map(|address| old_address::normalise(address));
        let addresses =
            addresses.filter(|address| address != "/" && address.len() < MAX_ADDRESS_BYTES);
        claims.extend(
            addresses.chain([arrival.origin]).map(|old| (old, Target::Article(article.id))),
        );
        for (old, name) in arrival.tag_addresses.iter().filter(|_| article.is_listed()) {
            let tag = Tag::parse_list(name).ok().and_then(|tags| tags.into_iter().next());
            claims.extend(tag.map(|tag| (old_address::normalise(old), Target::Path(tag.path()))));
        }
        store_comments(change, &article, arrival.comments, blog)?;
        // They have no day, so they are in no period and earn no points.
        let to_total = Sums { clicks: arrival.views, ..Sums::default() };
        views.push(Entry { article: article.id, day: today, to_day: Sums::default(), to_total });
    }
    old_addresses::claim(change, &claims)?;
    Ok(db::ledger::add(change, views)?)
}

fn store_comments(
    change: &mut Change,
    article: &Article,
    mut comments: Vec<OldComment>,
    blog: &Blog,
) -> Result<()> {
    comments.sort_by_key(|old| (old.date, old.id.parse::<u64>().ok()));
    let mut threads = HashMap::default();
    for old in comments {
        let (name, written_at) = (line::tidy(&old.name), old.date.unwrap_or(article.dated()));
        let comment = Comment {
            id: 0,
            article: article.id,
            parent: threads.get(&old.parent).copied(),
            user: old.by_author.then_some(article.author),
            name: if name.is_empty() {
                blog.settings().language.catalogue().anonymous.to_string()
            } else {
                name.chars().take(comment::MAX_NAME_LENGTH).collect()
            },
            html: markdown::comment(&old.body),
            state: old.state,
            day: Day::of(written_at, &blog.settings().timezone),
            source: None,
            written_at,
        };
        let id = db::comments::insert(change, &comment, &old.body, None)?;
        threads.extend((!old.id.is_empty()).then(|| (old.id, comment.parent.unwrap_or(id))));
        if comment.state == CommentState::Approved {
            moderation::tally(change, &comment, 1)?;
        }
    }
    Ok(())
}
