//! What the editor's script asks for while one writes.

use actix_web::web::{Form, Payload};
use askama::Template;
use serde::Deserialize;
use serde_json::json;

use crate::blog::Upload;
use crate::domain::html::Html;
use crate::formats::markdown;
use crate::web::forms::body::{self, Limit};
use crate::web::guards::Staff;
use crate::web::page::Document;
use crate::web::visit::Reply;

/// An image's header can hold long metadata.
const HEADER_BYTES: usize = 20 << 20;

#[derive(Deserialize)]
pub struct PreviewForm {
    #[serde(default)]
    body: String,
}

#[derive(Template)]
#[template(source = "{{ html }}", ext = "html")]
struct Preview {
    html: Html,
}

pub async fn preview(staff: Staff, Form(form): Form<PreviewForm>) -> Reply {
    let memory = markdown::memory_for(&form.body);
    staff.show_within(memory, move |blog| Ok(Preview { html: blog.render(&form.body)? })).await
}

/// The request's body is the image itself.
pub async fn upload(staff: Staff, payload: Payload) -> Reply {
    let (file, _) = body::receive(&staff, payload.into_inner(), Limit::Upload).await?;
    let upload = staff.run_within(HEADER_BYTES, |_| Ok(Upload::inspect(file)?)).await?;
    let image = staff.run_within(upload.memory(), move |blog| blog.upload(&upload)).await?;
    staff.send(Document::json(json!({ "url": image.path() }))?)
}
