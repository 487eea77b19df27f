//! Saving from the editor. Whatever goes wrong, the text comes back.

use actix_web::http::StatusCode;
use actix_web::web::Form;
use actix_web::{HttpResponse, ResponseError};
use serde_json::json;

use super::editor::{EditorPage, Text};
use super::form::EditorForm;
use crate::blog::{Error, Result, Saved, SignIn};
use crate::domain::article::{Article, Status};
use crate::formats::markdown;
use crate::web::cookies::Return;
use crate::web::error::Problem;
use crate::web::guards::Staff;
use crate::web::page::Document;
use crate::web::visit::{Reply, Visit, see_other};

/// The guard's refusal comes as a value, so that the form can ask for the password and keep its text.
pub async fn save(staff: Result<Staff>, visit: Visit, Form(form): Form<EditorForm>) -> Reply {
    let (staff, sign_in) = match staff.and_then(|staff| owner(staff, &form)) {
        Err(Error::SignInNeeded) if !form.name.is_empty() => {
            match sign_in_again(&visit, &form).await {
                Ok((staff, sign_in)) => (Ok(staff), Some(sign_in)),
                Err(error) => (Err(error), None),
            }
        }
        staff => (staff, None),
    };
    let mut response = match staff {
        Ok(staff) => save_as(&staff, form).await?,
        Err(error) if visit.wants_fragment() => return Err(error),
        Err(error) => {
            let page =
                EditorPage::new(visit.blog(), visit.frame(), visit.article_id_if_any()?, form);
            let page =
                EditorPage { asks_for_sign_in: !error.is_outage(), text: Text::Refused, ..page };
            give_back(&visit, Some(error), page).await?
        }
    };
    for cookie in sign_in.iter().flat_map(|sign_in| visit.cookies_for(sign_in)) {
        response.add_cookie(&cookie).map_err(anyhow::Error::from)?;
    }
    Ok(response)
}

async fn save_as(staff: &Staff, mut form: EditorForm) -> Reply {
    let error = match store(staff, form.clone(), form.is_for_later()).await {
        Ok(Saved { article, put_aside: None }) => return Ok(lead_on(staff, &article)),
        Ok(_) => None,
        Err(error) if staff.wants_fragment() => return Err(error),
        Err(error) => Some(error),
    };
    let mut id = staff.article_id_if_any()?;
    let stored = match id.filter(|_| !error.as_ref().is_some_and(Error::is_outage)) {
        Some(id) => staff.act(move |blog, user| blog.article(user, id)).await.ok(),
        None => None,
    };
    let text = match (&error, &stored) {
        (None, _) => Text::PutAside,
        // The author has now been told, so saving again is a choice. Both texts stay as revisions.
        (Some(Error::Outdated(_)), Some(newest)) => {
            form.out = Some(newest.status != Status::Draft);
            Text::Outdated(std::mem::replace(&mut form.version, newest.version.to_string()))
        }
        (Some(Error::Gone(_)), _) => {
            id = None;
            form = EditorForm { version: String::new(), out: None, ..form };
            Text::Refused
        }
        _ => Text::Refused,
    };
    let page = EditorPage::new(staff.blog(), staff.frame(), id, form);
    give_back(staff, error, EditorPage { text, article: stored.or(page.article), ..page }).await
}

async fn give_back(visit: &Visit, error: Option<Error>, page: EditorPage) -> Reply {
    let problem = error.as_ref().map(|error| Problem::of(error, visit.catalogue()));
    // Each byte may be escaped as five, and is then compressed.
    let memory = 12 * page.form.body.len();
    let mut response =
        visit.show_within(memory, move |_| Ok(EditorPage { problem, ..page })).await?;
    *response.status_mut() = error.map_or(StatusCode::OK, |error| error.status_code());
    Ok(response)
}

/// A draft is saved as it stands. Changes to anything else are only put aside, as a revision. After a
/// conflict the answer names the newest version, which the author may then choose to replace.
pub async fn autosave(staff: Staff, Form(form): Form<EditorForm>) -> Reply {
    let staff = owner(staff, &form)?;
    let answer = match store(&staff, form, true).await {
        Ok(Saved { article, put_aside: None }) => {
            json!({ "id": article.id, "version": article.version })
        }
        Ok(Saved { article, put_aside }) => {
            json!({ "id": article.id, "version": article.version, "revision": put_aside })
        }
        Err(error @ Error::Outdated(newest)) => {
            let reason = Problem::of(&error, staff.catalogue()).reason;
            return Ok(HttpResponse::Conflict().json(json!({ "error": reason, "version": newest })));
        }
        Err(error) => return Err(error),
    };
    staff.send(Document::json(answer)?)
}

/// An editor that one author left open saves nothing under the next one's account.
fn owner(staff: Staff, form: &EditorForm) -> Result<Staff> {
    let is_theirs = form.account.is_empty() || staff.desk.user.is_called(&form.account);
    if is_theirs { Ok(staff) } else { Err(Error::SignInNeeded) }
}

/// Publishing leads to the article, and anything else back to the editor.
fn lead_on(visit: &Visit, article: &Article) -> HttpResponse {
    let location =
        if article.is_public() { article.path() } else { format!("/edit/{}", article.id) };
    let mut response =
        if visit.wants_fragment() { HttpResponse::Ok() } else { see_other(&location) };
    if article.is_listed() {
        response.cookie(Return { to: article.id, held: false }.cookie(visit));
    }
    response.json(json!({ "location": location, "id": article.id, "version": article.version }))
}

/// An `automatic` save changes nothing for readers, and needs no title.
async fn store(staff: &Staff, mut form: EditorForm, automatic: bool) -> Result<Saved> {
    if automatic {
        form.status = Status::Draft.to_string();
        if form.title.trim().is_empty() {
            form.title = staff.catalogue().untitled.to_string();
        }
    }
    let save = form.save(staff.article_id_if_any()?, automatic);
    let memory = markdown::memory_for(&form.body);
    staff
        .act_within(memory, move |blog, user| {
            blog.save(user, save, form.manuscript(&blog.settings().timezone)?)
        })
        .await
}

async fn sign_in_again(visit: &Visit, form: &EditorForm) -> Result<(Staff, SignIn)> {
    let sign_in = visit.sign_in(&form.name, &form.password).await?;
    Ok((Staff::check(visit.clone(), Some(sign_in.token.clone())).await?, sign_in))
}
