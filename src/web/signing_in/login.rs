//! Signing in and out.

use actix_web::web::{Form, Query};
use askama::Template;
use serde::Deserialize;

use super::is_local;
use crate::web::cookies::SIGN_IN;
use crate::web::error::Problem;
use crate::web::frame::Frame;
use crate::web::visit::{Reply, Visit, see_other};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LoginForm {
    name: String,
    password: String,
    /// Where the visitor was going.
    next: String,
}

#[derive(Template)]
#[template(path = "login.html")]
struct LoginPage {
    frame: Frame,
    form: LoginForm,
    problem: Option<Problem>,
}

pub async fn form(visit: Visit, Query(form): Query<LoginForm>) -> Reply {
    let has_no_account = visit.blog().can_read_sql()
        && visit.run(|blog| blog.setup_token()).await.is_ok_and(|token| token.is_some());
    let notice = if has_no_account {
        Some(visit.catalogue().no_account_yet.to_string())
    } else {
        visit.take_notice()
    };
    visit.show(LoginPage { frame: Frame { notice, ..visit.frame() }, form, problem: None })
}

pub async fn sign_in(visit: Visit, query: Query<LoginForm>, Form(form): Form<LoginForm>) -> Reply {
    match visit.sign_in(&form.name, &form.password).await {
        Ok(sign_in) => {
            let next = [&form.next, &query.next].into_iter().find(|next| is_local(next));
            Ok(visit.admit(&sign_in, next.map_or("/admin", String::as_str)).finish())
        }
        Err(error) => {
            visit.refuse(&error, |problem| LoginPage { frame: visit.frame(), form, problem })
        }
    }
}

pub async fn sign_out(visit: Visit) -> Reply {
    if let Some(token) = SIGN_IN.token(&visit) {
        visit.run(move |blog| blog.sign_out(&token)).await?;
    }
    Ok(see_other("/").cookie(SIGN_IN.clear()).finish())
}
