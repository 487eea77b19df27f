//! A form whose own page cannot be shown, as when SQL is down or the sign-in has expired, comes back
//! with what was typed, ready to be sent again.

use std::io::Read;

use askama::Template;

use super::body::Limit;
use super::changes::Fields;
use crate::blog::Error;
use crate::domain::catalogue::Catalogue;
use crate::domain::language::Phrase;
use crate::web::admin::field;
use crate::web::error::Problem;
use crate::web::frame::Frame;
use crate::web::visit::{Reply, Visit};

#[derive(Template)]
#[template(path = "rescue.html")]
struct RescuePage {
    frame: Frame,
    action: String,
    fields: Vec<Field>,
    needs_sign_in: bool,
    problem: Option<Problem>,
}

struct Field {
    name: String,
    value: String,
    /// A field with none is hidden: nobody typed it, or it was left as it was.
    label: Option<Phrase>,
}

impl Field {
    /// A password is never written into a page.
    fn is_secret(&self) -> bool {
        matches!(self.name.as_str(), "password" | "current")
    }
}

/// `None` if there is no form to give back, or sending it again could not help.
pub fn page(visit: &Visit, error: &Error) -> Option<Reply> {
    let sent = visit.sent().filter(|sent| sent.body.length() <= Limit::Form.bytes().0)?;
    let needs_sign_in = matches!(error, Error::SignInNeeded);
    let is_worth_it = match error {
        Error::SignInNeeded | Error::Forbidden => sent.once.is_some(),
        Error::NotFound | Error::TooLarge(_) => false,
        _ => true,
    };
    let mut body = Vec::new();
    sent.body.reader().read_to_end(&mut body).ok().filter(|_| is_worth_it)?;
    if body.split(|&byte| byte == b'&').nth(MAX_FIELDS).is_some() {
        return None;
    }
    let pairs: Vec<(String, String)> = serde_urlencoded::from_bytes(&body).ok()?;
    let typed: Fields = serde_urlencoded::from_bytes(&body).ok()?;
    let (frame, action) = (visit.frame(), visit.request.uri().path_and_query()?.to_string());
    let field = |(name, value): (String, String)| {
        let was_emptied = typed.was(&name).is_some();
        let was_typed = (was_emptied || !value.is_empty()) && typed.changed(&name).is_some();
        Field { label: label(&name, frame.t).filter(|_| was_typed), name, value }
    };
    let fields = pairs.into_iter().map(field).collect();
    Some(visit.refuse(error, |problem| RescuePage {
        frame,
        action,
        fields,
        needs_sign_in,
        problem,
    }))
}

/// No form of ours has more.
const MAX_FIELDS: usize = 200;

fn label(name: &str, t: &Catalogue) -> Option<Phrase> {
    Some(match name {
        "body" => t.body,
        "name" => t.user_name,
        "role" => t.role_label,
        "email" => t.email,
        "current" => t.current_password,
        "password" => t.password,
        "points" => t.points,
        "until" => t.to,
        _ => field::label(name.parse().ok()?, t),
    })
}
