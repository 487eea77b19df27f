//! The built-in stylesheet and scripts, and the files in the media folder.

use std::borrow::Cow;
use std::sync::LazyLock;

use actix_files::Files;
use actix_web::dev::{HttpServiceFactory, Service};
use actix_web::http::header::{self, HeaderValue};
use actix_web::web::{self, Path};
use include_dir::{Dir, include_dir};
use regex::Regex;

use super::page::{Document, Key, Policy};
use super::visit::{Reply, Visit};
use crate::blog::Error;
use crate::domain::settings::Settings;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/static");

/// The owner's rules follow the built-in ones in one file, so they cost no request.
fn text(name: &str, settings: &Settings) -> Option<Cow<'static, str>> {
    let text = FILES.get_file(name)?.contents_utf8()?;
    Some(if name == "site.css" {
        // An @import works only at the top of a sheet.
        static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?im)^[ \t]*@import\b(?:"[^"]*"|'[^']*'|\([^)]*\)|[^;"'(])*;"#)
                .expect("a valid pattern")
        });
        let imports: String =
            IMPORT.find_iter(&settings.stylesheet).map(|rule| rule.as_str()).collect();
        format!("{imports}{text}{}\n", IMPORT.replace_all(&settings.stylesheet, "")).into()
    } else {
        text.into()
    })
}

/// An address that changes whenever the file does.
pub fn address(name: &str, settings: &Settings) -> String {
    let version = crc32fast::hash(text(name, settings).unwrap_or_default().as_bytes());
    format!("/static/{name}?v={version:x}")
}

pub async fn serve(visit: Visit, name: Path<String>) -> Reply {
    let name = name.into_inner();
    let media_type = match FILES.get_file(&name).ok_or(Error::NotFound)?.path().extension() {
        Some(extension) if extension == "css" => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    };
    // Anything asked for by another version's address, or by none, may change under that address.
    let current = address(&name, &visit.blog().settings());
    let versioned =
        visit.request.uri().path_and_query().is_some_and(|asked| asked.as_str() == current);
    let policy = if versioned { Policy::Immutable } else { Policy::Revalidated };
    let key = Key::Asset(name.clone(), versioned);
    let render = move |blog: &crate::blog::Blog| {
        let text = text(&name, &blog.settings()).ok_or(Error::NotFound)?.into_owned();
        Ok(Document::new(text, media_type, policy))
    };
    visit.show_cached(key, visit.blog().edited(), render).await
}

/// The sandbox means that nothing in the folder can run as script, whatever it is and however it
/// came there.
pub fn media(folder: &std::path::Path) -> impl HttpServiceFactory + use<> {
    let missing = web::to(async || Reply::Err(Error::NotFound));
    web::scope("/media").service(Files::new("", folder).default_handler(missing)).wrap_fn(
        |request, files| {
            let response = files.call(request);
            async {
                let mut response = response.await?;
                let headers = response.headers_mut();
                headers.insert(header::CACHE_CONTROL, Policy::Immutable.header());
                // The browser's own player fetches the file again, which it may not from no origin.
                let is_played = headers.get(header::CONTENT_TYPE).is_some_and(|kind| {
                    [b"audio/", b"video/"].iter().any(|start| kind.as_bytes().starts_with(*start))
                });
                let policy = match is_played {
                    true => "sandbox allow-same-origin; script-src 'none'",
                    false => "sandbox; script-src 'none'",
                };
                headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy));
                Ok(response)
            }
        },
    )
}
