//! The editor's page.

use actix_web::web::Query;
use askama::Template;
use serde::Deserialize;

use super::form::EditorForm;
use crate::blog::Blog;
use crate::domain::article::{Article, ArticleId, Status};
use crate::domain::revision::{Revision, Snapshot};
use crate::domain::tag::Tag;
use crate::domain::user::User;
use crate::web::error::Problem;
use crate::web::frame::Frame;
use crate::web::guards::Staff;
use crate::web::visit::Reply;

const TAGS_SUGGESTED: usize = 500;

#[derive(Template)]
#[template(path = "editor.html")]
pub(super) struct EditorPage {
    pub frame: Frame,
    pub id: Option<ArticleId>,
    /// As it is stored, if that is known.
    pub article: Option<Article>,
    pub form: EditorForm,
    pub known_tags: Vec<Tag>,
    pub unsaved: Vec<Revision>,
    pub text: Text,
    pub problem: Option<Problem>,
    pub asks_for_sign_in: bool,
    /// As the site's clocks show it.
    pub now: String,
}

/// Where the text in the form comes from.
#[derive(Clone, PartialEq)]
pub(super) enum Text {
    Stored,
    JustSaved,
    /// It was sent, and has been put aside.
    PutAside,
    Revision,
    /// It was sent, and refused.
    Refused,
    /// It was sent, and is based on this version, which is no longer the newest.
    Outdated(String),
}

impl EditorPage {
    pub fn new(blog: &Blog, frame: Frame, id: Option<ArticleId>, mut form: EditorForm) -> Self {
        let contents = blog.contents();
        let mut tags: Vec<_> = contents.tags().collect();
        tags.sort_by_key(|(_, articles)| std::cmp::Reverse(articles.len()));
        let known_tags =
            tags.into_iter().take(TAGS_SUGGESTED).map(|(tag, _)| tag.clone()).collect();
        let article = id.and_then(|id| contents.article(id)).map(|article| (**article).clone());
        let now = frame.local(blog.now()).strftime("%Y-%m-%dT%H:%M:%S").to_string();
        if let Some(desk) = &frame.desk {
            form.account.clone_from(&desk.user.name);
        }
        Self {
            frame,
            now,
            id,
            article,
            form,
            known_tags,
            unsaved: Vec::new(),
            text: Text::Stored,
            problem: None,
            asks_for_sign_in: false,
        }
    }

    /// Its id, or 0 until it has one.
    fn number(&self) -> i32 {
        self.id.map_or(0, |id| id.0)
    }

    fn action(&self) -> String {
        self.id.map_or("/create".into(), |id| format!("/edit/{id}"))
    }

    /// Buttons follow the version that the form carries, which after a conflict is the newest.
    fn is_out(&self) -> bool {
        let stored = self.article.as_ref().map(|article| article.status != Status::Draft);
        self.form.out.or(stored).unwrap_or(false)
    }

    fn is_in_bin(&self) -> bool {
        self.article.as_ref().is_some_and(|article| article.in_bin)
    }

    /// The state of `static/editor-state.js` in which the editor starts.
    fn state(&self) -> &'static str {
        match self.text {
            Text::Stored | Text::JustSaved => "saved",
            Text::Outdated(_) => "held",
            // On a published article a save only puts the text aside, which replaces nothing.
            Text::Revision if !self.is_out() => "held",
            Text::Revision | Text::PutAside | Text::Refused => "shown",
        }
    }

    /// The version that the text is based on.
    fn base(&self) -> &str {
        if let Text::Outdated(version) = &self.text { version } else { &self.form.version }
    }
}

pub async fn blank(staff: Staff) -> Reply {
    staff.show(EditorPage::new(staff.blog(), staff.frame(), None, EditorForm::default()))
}

#[derive(Deserialize)]
pub struct OpenQuery {
    /// Puts an earlier text in the editor. Nothing changes until it is saved.
    revision: Option<i32>,
}

pub async fn open(staff: Staff, Query(OpenQuery { revision }): Query<OpenQuery>) -> Reply {
    let (id, frame) = (staff.article_id()?, staff.frame());
    let page = move |blog: &Blog, user: &User| {
        let editing = blog.editing(user, id)?;
        let form = EditorForm::of(&editing, &blog.settings().timezone);
        let mut page = EditorPage::new(blog, frame, Some(id), form);
        if !page.is_out() && page.form.title == page.frame.t.untitled.0 {
            page.form.title.clear();
        }
        if let Some(revision) = revision {
            let Snapshot { title, tags, body } = blog.snapshot(user, id, revision)?;
            page.form = EditorForm { title, tags, body, ..page.form };
            page.text = Text::Revision;
        } else {
            let is_fresh = blog.now().duration_since(editing.article.updated_at).as_secs() < 5;
            page.text = if is_fresh { Text::JustSaved } else { Text::Stored };
            page.unsaved = editing.unsaved;
        }
        Ok(EditorPage { article: Some(editing.article), ..page })
    };
    staff.show_with_text(id, page).await
}
