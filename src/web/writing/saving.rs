//! Saving from the editor. Whatever goes wrong, the text comes back.

use actix_web::http::header;
use actix_web::web::{Form, Payload};
use actix_web::{FromRequest, HttpResponse};
use serde_json::json;

use super::editor::EditorPage;
use super::form::EditorForm;
use crate::blog::{Error, Result, SignIn};
use crate::domain::article::{Article, Status};
use crate::web::cookies::Return;
use crate::web::guards::Staff;
use crate::web::page::Document;
use crate::web::visit::{Reply, Visit, see_other};

const SMALL_FORM_BYTES: usize = 256 << 10;

/// The guard's refusal comes as a value, so that the form can ask for the password and keep its text.
pub async fn save(
    staff: Result<Staff>,
    visit: Visit,
    body: Payload,
) -> actix_web::Result<HttpResponse> {
    let id = visit.article_id_if_any()?;
    let length =
        visit.header(header::CONTENT_LENGTH).and_then(|length| length.parse::<usize>().ok());
    let is_large = staff.is_err() && length.is_none_or(|length| length > SMALL_FORM_BYTES);
    let _turn = if is_large { Some(visit.shared().stranger_turn.acquire().await) } else { None };
    let Form(mut form) =
        Form::<EditorForm>::from_request(&visit.request, &mut body.into_inner()).await?;
    let (staff, sign_in) = match staff {
        Err(Error::SignInNeeded) if !form.name.is_empty() => {
            match sign_in_again(&visit, &form).await {
                Ok((staff, sign_in)) => (Ok(staff), Some(sign_in)),
                Err(error) => (Err(error), None),
            }
        }
        staff => (staff, None),
    };
    let (frame, asks_for_sign_in, saved) = match staff {
        Ok(staff) => (staff.frame(), false, store(&staff, form.clone(), false).await),
        Err(error) => (visit.frame(), !matches!(error, Error::Unavailable(_)), Err(error)),
    };
    let mut response = match saved {
        Ok(article) => lead_on(&visit, &article),
        Err(error) if visit.wants_fragment() => return Err(error.into()),
        Err(error) => {
            // The author has now been told, so saving again is a choice. Both texts stay as revisions.
            if let Error::Outdated(version) = error {
                form.version = version.to_string();
            }
            visit.refuse(&error, |problem| EditorPage {
                problem,
                asks_for_sign_in,
                ..EditorPage::new(&visit, frame, id, form)
            })?
        }
    };
    for cookie in sign_in.iter().flat_map(|sign_in| visit.cookies_for(sign_in)) {
        response.add_cookie(&cookie)?;
    }
    Ok(response)
}

/// A draft is saved as it stands. Changes to anything else are only kept as a revision.
pub async fn autosave(staff: Staff, Form(mut form): Form<EditorForm>) -> Reply {
    form.status = Status::Draft.to_string();
    if form.title.trim().is_empty() {
        form.title = staff.catalogue().untitled.to_string();
    }
    let article = store(&staff, form, true).await?;
    staff.send(Document::json(json!({ "id": article.id, "version": article.version }))?)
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
    response.json(json!({ "location": location }))
}

async fn store(staff: &Staff, form: EditorForm, automatic: bool) -> Result<Article> {
    let save = form.save(staff.article_id_if_any()?, automatic);
    staff
        .act(move |blog, user| blog.save(user, save, form.manuscript(&blog.settings().timezone)?))
        .await
}

async fn sign_in_again(visit: &Visit, form: &EditorForm) -> Result<(Staff, SignIn)> {
    let sign_in = visit.sign_in(&form.name, &form.password).await?;
    Ok((Staff::check(visit.clone(), Some(sign_in.token.clone())).await?, sign_in))
}
