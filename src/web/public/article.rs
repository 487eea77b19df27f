//! An article's page, which counts the click, and a standalone page, which does not.

use actix_web::HttpResponse;
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::web::Path;
use askama::Template;
use serde_json::json;

use super::comments::{CommentForm, Section};
use super::marks::Pressed;
use crate::blog::{Blog, Error, Reading, Result};
use crate::domain::article::{Article, ArticleId, Kind};
use crate::domain::image;
use crate::domain::verdict::Verdict;
use crate::web::cookies::{self, Return};
use crate::web::frame::Frame;
use crate::web::guards::Staff;
use crate::web::hit;
use crate::web::page::{Document, Fillings, Hole, Key};
use crate::web::visit::{Reply, Visit};

const X_CLICK: HeaderName = HeaderName::from_static("x-click");

#[derive(Template)]
#[template(path = "article.html")]
struct ArticlePage {
    frame: Frame,
    article: Article,
    reading: Reading,
    section: Section,
}

impl ArticlePage {
    fn new(blog: &Blog, mut reading: Reading) -> Self {
        let section =
            Section::new(&reading.article, reading.discussion.take(), CommentForm::default());
        Self { frame: Frame::new(blog), article: reading.article.clone(), reading, section }
    }

    fn shared_cover(&self) -> String {
        self.frame.absolute(&image::for_sharing(&self.article.cover))
    }

    /// What search engines read, in the terms of schema.org.
    fn linked_data(&self) -> serde_json::Value {
        let article = &self.article;
        let mut data = json!({
            "@context": "https://schema.org",
            "@type": if article.kind == Kind::Article { "BlogPosting" } else { "WebPage" },
            "headline": article.title,
            "url": self.frame.absolute(&article.path()),
            "datePublished": article.dated(),
            "dateModified": article.updated_at.max(article.dated()),
            "author": { "@type": "Person", "name": article.author_name },
        });
        if !article.cover.is_empty() {
            data["image"] = self.shared_cover().into();
        }
        data
    }
}

pub async fn open(visit: Visit) -> Reply {
    let (blog, id) = (visit.blog(), visit.article_id()?);
    let back = Return::of(&visit).filter(|back| back.to == id);
    let Some(stamp) = blog.article_stamp(id) else { return Box::pin(preview(&visit, id)).await };

    // The page comes first, so that a request that fails is not counted.
    let page = visit.cached(Key::Article(id), stamp, move |blog| render(blog, id)).await?;
    let mut pressed = Pressed::of(&visit, id).await;
    let (verdict, counts) =
        blog.judge(id, &hit::of(&visit, back.is_some())).ok_or(Error::NotFound)?;
    if verdict == Verdict::Prefetch {
        // Given the page, the browser would show that copy later and never ask again.
        let refusal = HttpResponse::ServiceUnavailable()
            .insert_header((header::CACHE_CONTROL, "no-store"))
            .finish();
        return Ok(with_verdict(refusal, verdict));
    }
    pressed.comment_waits |= back.as_ref().is_some_and(|back| back.held);
    let mut response =
        page.answer_with(&visit, &Fillings { counts: Some(counts), pressed, sidebar: None })?;
    if back.is_some() {
        response.add_cookie(&Return::spent()).map_err(anyhow::Error::from)?;
    }
    Ok(with_verdict(response, verdict))
}

pub async fn standalone(visit: Visit, slug: Path<String>) -> Reply {
    let stamp = visit.blog().edited();
    let id = visit
        .blog()
        .contents()
        .pages()
        .find(|page| page.slug.as_str() == *slug)
        .map(|page| page.id);
    let id = id.ok_or(Error::NotFound)?;
    visit.show_cached(Key::Standalone(id), stamp, move |blog| render(blog, id)).await
}

fn render(blog: &Blog, id: ArticleId) -> Result<Document> {
    let page = ArticlePage::new(blog, blog.read(id)?);
    let shown = page.section.shown(id);
    Ok(Document { shown, ..Document::html(page)? })
}

/// What is not published exists only for those who may change it.
async fn preview(visit: &Visit, id: ArticleId) -> Reply {
    let read = async {
        let staff = Staff::check(visit.clone(), cookies::SIGN_IN.token(visit)).await?;
        staff
            .show_with_text(id, move |blog, user| {
                Ok(ArticlePage::new(blog, blog.preview(user, id)?))
            })
            .await
    };
    match read.await {
        Ok(page) => Ok(with_verdict(page, Verdict::Own)),
        Err(Error::SignInNeeded | Error::Forbidden) => Err(Error::NotFound),
        Err(error) => Err(error),
    }
}

fn with_verdict(mut response: HttpResponse, verdict: Verdict) -> HttpResponse {
    response.headers_mut().insert(X_CLICK, HeaderValue::from_static(verdict.name()));
    response
}
