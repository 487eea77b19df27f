//! Importing an export file from the browser.

use std::io::Write;

use actix_multipart::{Field, Multipart};
use askama::Template;
use futures_util::TryStreamExt;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::blog::{Error, Import, Result};
use crate::domain::arrival::{MAX_GIB, Report};
use crate::domain::refusal::Refusal;
use crate::system::temporary;
use crate::web::error::{Problem, malformed};
use crate::web::forms::once;
use crate::web::frame::Frame;
use crate::web::guards::Admin;
use crate::web::visit::Reply;

#[derive(Template)]
#[template(path = "admin/import.html")]
struct ImportPage {
    frame: Frame,
    dry_run: bool,
    report: Option<Report>,
    problem: Option<Problem>,
}

struct ImportForm {
    file: NamedTempFile,
    file_name: String,
    dry_run: bool,
    /// The digest of all the above, if the form came from our own page.
    once: Option<[u8; 32]>,
}

pub async fn form(admin: Admin) -> Reply {
    admin.show(ImportPage { frame: admin.frame(), dry_run: false, report: None, problem: None })
}

/// The upload is read only once the guard has passed.
pub async fn run(admin: Admin, fields: Multipart) -> Reply {
    let form = receive(&admin, fields).await?;
    let Some(content) = form.once else { return import(&admin, form).await };
    // On a task of its own, its report is kept even if the browser hangs up.
    let task = async move { once::carry_out(&admin, content, import(&admin, form)).await };
    actix_web::rt::spawn(task).await.map_err(anyhow::Error::from)?
}

async fn import(admin: &Admin, ImportForm { file, file_name, dry_run, .. }: ImportForm) -> Reply {
    let imported = admin.run(move |blog| {
        let import =
            Import { path: file.path().into(), uploaded_as: Some(file_name), media: None, dry_run };
        blog.import(&import, &mut |_, _| ())
    });
    let page = |report, problem| ImportPage { frame: admin.frame(), dry_run, report, problem };
    match imported.await {
        Ok(report) => admin.show(page(Some(report), None)),
        Err(error) => admin.refuse(&error, |problem| page(None, problem)),
    }
}

async fn receive(admin: &Admin, mut fields: Multipart) -> Result<ImportForm> {
    let (mut upload, mut digest) = (None, Sha256::new());
    let (mut dry_run, mut has_once) = (false, false);
    while let Some(field) = fields.try_next().await.map_err(malformed)? {
        digest.update(field.name().unwrap_or_default());
        match field.name().unwrap_or_default() {
            "file" if upload.is_none() => {
                let name = field.content_disposition().and_then(|about| about.get_filename());
                let name = name.unwrap_or_default().to_owned();
                digest.update(&name);
                upload = Some((receive_file(admin, field, &mut digest).await?, name));
            }
            "dry_run" => dry_run = true,
            "once" => has_once = true,
            _ => {}
        }
    }
    let (file, file_name) = upload.ok_or_else(|| Refusal::new(|t| t.import_unknown))?;
    Ok(ImportForm { file, file_name, dry_run, once: has_once.then(|| digest.finalize().into()) })
}

async fn receive_file(
    admin: &Admin,
    mut field: Field,
    digest: &mut Sha256,
) -> Result<NamedTempFile> {
    let cannot_write =
        |error| Error::Unavailable(format!("cannot write in the data folder: {error}"));
    let file = temporary::create_in(admin.blog().data_folder(), temporary::PRIVATE);
    let (mut file, mut length) = (file.map_err(cannot_write)?, 0);
    while let Some(piece) = field.try_next().await.map_err(malformed)? {
        length += piece.len() as u64;
        if length > MAX_GIB << 30 {
            return Err(Error::TooLarge(Refusal::new(|t| t.import_too_large).with(MAX_GIB)));
        }
        digest.update(&piece);
        file = admin
            .compute(move |_| file.write_all(&piece).map(|()| file).map_err(cannot_write))
            .await?;
    }
    Ok(file)
}
