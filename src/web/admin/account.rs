//! One's own account.

use actix_web::web::Form;
use askama::Template;
use serde::Deserialize;

use crate::web::cookies::{FAMILIAR, SIGN_IN};
use crate::web::error::Problem;
use crate::web::forms::changes::Fields;
use crate::web::forms::notice::Notice;
use crate::web::frame::Frame;
use crate::web::guards::Staff;
use crate::web::visit::{Reply, see_other};

const PAGE: &str = "/admin/account";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PasswordForm {
    current: String,
    password: String,
}

#[derive(Template)]
#[template(path = "admin/account.html")]
struct AccountPage {
    frame: Frame,
    email: String,
    problem: Option<Problem>,
}

impl AccountPage {
    fn new(staff: &Staff, problem: Option<Problem>) -> Self {
        Self { frame: staff.frame(), email: staff.desk.user.email.clone(), problem }
    }
}

pub async fn form(staff: Staff) -> Reply {
    staff.show(AccountPage::new(&staff, None))
}

pub async fn set_email(staff: Staff, Form(form): Form<Fields>) -> Reply {
    let Some(typed) = form.changed("email").map(String::from) else {
        return staff.done(Notice::Saved, PAGE);
    };
    let email = typed.clone();
    match staff.act(|blog, user| blog.amend_user(&user.name, |user| user.email = email)).await {
        Ok(()) => staff.done(Notice::Saved, PAGE),
        Err(error) => staff.refuse(&error, |problem| AccountPage {
            email: typed,
            ..AccountPage::new(&staff, problem)
        }),
    }
}

pub async fn set_password(staff: Staff, Form(form): Form<PasswordForm>) -> Reply {
    let (user, address, familiar) =
        (staff.desk.user.clone(), staff.address(), FAMILIAR.token(&staff));
    match staff
        .run_hashing(move |blog| {
            blog.change_password(&user, &form.current, &form.password, address, familiar)
        })
        .await
    {
        Ok(sign_in) => {
            Ok(staff.admit(&sign_in, PAGE).cookie(staff.notice_cookie(Notice::Saved, 1)).finish())
        }
        Err(error) => staff.refuse(&error, |problem| AccountPage::new(&staff, problem)),
    }
}

pub async fn sign_out_everywhere(staff: Staff) -> Reply {
    staff.act(|blog, user| blog.sign_out_everywhere(user)).await?;
    Ok(see_other("/login").cookie(SIGN_IN.clear()).finish())
}
