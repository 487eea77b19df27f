//! Comments: the section under an article, and its own page for later comments, for replying without
//! JavaScript, and for a form that was not accepted. That page is never a click.

use actix_web::web::{Form, Query};
use askama::Template;
use serde::Deserialize;

use super::marks::Pressed;
use crate::blog::{Blog, Discussion, Error};
use crate::domain::article::{Article, ArticleId};
use crate::domain::comment::{Comment, CommentId, Thread};
use crate::domain::paging::Paging;
use crate::domain::refusal::Refusal;
use crate::web::cookies::{Guest, Return};
use crate::web::error::Problem;
use crate::web::frame::{Frame, Pager};
use crate::web::page::{Document, Fillings, Hole, Key, Shown};
use crate::web::visit::{PageQuery, Reply, Visit, see_other};

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct CommentForm {
    pub name: String,
    pub body: String,
    /// The id of the comment that this answers.
    pub parent: String,
    /// People never see this field, so whatever fills it in is a program.
    homepage: String,
}

/// What `parts/comments.html` shows.
pub struct Section {
    pub threads: Vec<Thread>,
    pub pager: Pager,
    pub form: CommentForm,
    pub replying_to: String,
    pub held: bool,
    pub problem: Option<Problem>,
}

impl Section {
    pub fn new(article: &Article, discussion: Option<Discussion>, form: CommentForm) -> Self {
        let (threads, paging) =
            discussion.map_or((Vec::new(), Paging::nearest(1, 1, 0)), |d| (d.threads, d.paging));
        let pager = Pager { paging, first: format!("/comments/{}", article.id) };
        Self { threads, pager, form, replying_to: String::new(), held: false, problem: None }
    }

    pub fn shown(&self, article: ArticleId) -> Shown {
        Shown { articles: vec![article], comments: self.pager.paging.total, ..Shown::default() }
    }

    /// Makes the form an answer to this comment, if that is shown.
    fn reply_to(&mut self, answered: Option<Comment>) {
        if let Some(answered) = answered {
            (self.form.parent, self.replying_to) = (answered.id.to_string(), answered.name);
        }
    }
}

#[derive(Template)]
#[template(path = "comments.html")]
struct CommentsPage {
    frame: Frame,
    article: Article,
    section: Section,
    /// It also has the article's clicks and buttons.
    live: bool,
}

#[derive(Deserialize)]
pub struct ListQuery {
    reply: Option<CommentId>,
    #[serde(default)]
    held: bool,
    /// An article's page that the browser brings back from its history refreshes itself from this one.
    #[serde(default)]
    live: bool,
}

pub async fn list(visit: Visit, page: Query<PageQuery>, Query(query): Query<ListQuery>) -> Reply {
    let (id, number, ListQuery { reply, held, live }) =
        (visit.article_id()?, page.number()?, query);
    let stamp = visit.blog().article_stamp(id).ok_or(Error::NotFound)?;
    let pressed = Pressed::of(&visit, id).await;
    let held = held || (pressed.comment_waits && !live);
    let build = move |blog: &Blog| {
        let (article, discussion) = blog.discussion(id, number)?;
        let mut section =
            Section { held, ..Section::new(&article, Some(discussion), CommentForm::default()) };
        section.reply_to(
            reply.map(|comment| blog.approved_comment(id, comment)).transpose()?.flatten(),
        );
        Ok(CommentsPage { frame: Frame::new(blog), article, section, live })
    };
    let fillings = Fillings { pressed, ..Fillings::default() };
    if reply.is_some() || held || live {
        visit.expect_sql()?;
        let page = visit.make_within(visit.blog().memory_to_show(id), build).await?;
        return page.answer_with(&visit, &fillings);
    }
    let render = move |blog: &Blog| {
        let page = build(blog)?;
        Ok(Document { shown: page.section.shown(id), ..Document::html(page)? })
    };
    visit.show_cached(Key::Comments(id, number), stamp, render).await
}

pub async fn write(visit: Visit, Form(form): Form<CommentForm>) -> Reply {
    let (id, visitor, typed) = (visit.article_id()?, visit.visitor(), form.clone());
    let withdrawn = || Error::Gone(Refusal::new(|t| t.article_withdrawn));
    let article = visit.blog().contents().article(id).cloned().ok_or_else(withdrawn)?;
    let token = visitor.guest.clone();
    let written = match form.homepage.is_empty() {
        true => {
            visit
                .run(move |blog| {
                    blog.comment(&visitor, id, typed.parent.parse().ok(), &typed.name, &typed.body)
                })
                .await
        }
        // A program is told what a person would be, and nothing is kept.
        false => Ok(None),
    };
    let shown = match written {
        Ok(shown) => shown,
        Err(error) if visit.wants_fragment() => return Err(error),
        Err(error) => return refuse(&visit, &error, &article, form).await,
    };

    let back = |to: String| {
        let mut response = see_other(article.path() + &to);
        response.cookie(Return { to: id, held: shown.is_none() }.cookie(&visit));
        response
    };
    let mut response = match (shown, visit.wants_fragment()) {
        (None, false) => back("#reactions".into()),
        (None, true) => see_other(format!("/comments/{id}?held=true")),
        (Some((comment, 1)), false) => back(format!("#comment-{comment}")),
        (Some((comment, page)), _) => {
            see_other(format!("/comments/{id}?page={page}&new={comment}#comment-{comment}"))
        }
    };
    let guest = token.clone();
    match visit.run(move |blog| blog.activity(&guest)).await {
        Ok(activity) => response.cookie(Guest::cookie(&visit, &token, &activity)),
        Err(_) if Guest::of(&visit).is_none() => {
            response.cookie(Guest::cookie(&visit, &token, &Default::default()))
        }
        Err(_) => &mut response,
    };
    Ok(response.finish())
}

async fn refuse(visit: &Visit, error: &Error, article: &Article, form: CommentForm) -> Reply {
    let (id, parent) = (article.id, form.parent.parse().ok());
    let mut section = Section::new(article, None, form);
    if let Some(parent) = parent {
        let answered = async {
            visit.expect_sql()?;
            visit.run(move |blog| blog.approved_comment(id, parent)).await
        };
        match answered.await {
            Ok(answered) => section.reply_to(answered),
            Err(_) => section.replying_to = format!("#{parent}"),
        }
    }
    visit.refuse(error, |problem| CommentsPage {
        frame: visit.frame(),
        article: article.clone(),
        section: Section { problem, ..section },
        live: false,
    })
}
