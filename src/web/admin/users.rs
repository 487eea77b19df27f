//! The staff, as an admin manages them.

use actix_web::web::Form;
use askama::Template;
use serde::Deserialize;

use crate::blog::{Error, Result};
use crate::domain::user::{self, Role, User};
use crate::web::cookies::SIGN_IN;
use crate::web::error::Problem;
use crate::web::forms::changes::Fields;
use crate::web::forms::notice::Notice;
use crate::web::frame::Frame;
use crate::web::guards::Admin;
use crate::web::visit::{Reply, see_other};

const PAGE: &str = "/admin/users";

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct NewUserForm {
    name: String,
    email: String,
    role: Option<Role>,
    password: String,
}

/// What was changed in one user's form.
#[derive(Clone)]
struct Amendment {
    name: String,
    email: Option<String>,
    role: Option<Role>,
    disabled: Option<bool>,
    password: Option<String>,
}

impl Amendment {
    fn of(form: &Fields) -> Result<Self> {
        Ok(Self {
            name: form.get("name").unwrap_or_default().into(),
            email: form.changed("email").map(String::from),
            role: form.changed("role").map(str::parse).transpose()?,
            disabled: form.changed_tick("disabled"),
            password: form
                .get("password")
                .filter(|password| !password.is_empty())
                .map(String::from),
        })
    }

    fn apply(&self, user: &mut User) {
        if let Some(email) = &self.email {
            user.email.clone_from(email);
        }
        user.role = self.role.unwrap_or(user.role);
        user.disabled = self.disabled.unwrap_or(user.disabled);
    }

    fn is_for(&self, user: &User) -> bool {
        user.is_called(&self.name)
    }
}

#[derive(Template)]
#[template(path = "admin/users.html")]
struct UsersPage {
    frame: Frame,
    users: Vec<User>,
    form: NewUserForm,
    refused: Option<Amendment>,
    problem: Option<Problem>,
}

impl UsersPage {
    async fn load(admin: &Admin) -> Result<Self> {
        let users = admin.run(|blog| blog.users()).await?;
        Ok(Self {
            frame: admin.frame(),
            users,
            form: NewUserForm::default(),
            refused: None,
            problem: None,
        })
    }

    /// The user with what was typed for them, if their form has just been refused.
    fn as_typed(&self, user: &User) -> Option<User> {
        let mut typed = user.clone();
        self.refused.as_ref().filter(|refused| refused.is_for(user))?.apply(&mut typed);
        Some(typed)
    }
}

pub async fn list(admin: Admin) -> Reply {
    admin.show(UsersPage::load(&admin).await?)
}

pub async fn add(admin: Admin, Form(form): Form<NewUserForm>) -> Reply {
    let NewUserForm { name, email, role, password } = form.clone();
    let added = admin.run_hashing(move |blog| {
        blog.add_user(&name, role.unwrap_or(Role::Author), &email, &password)
    });
    match added.await {
        Ok(_) => admin.done(Notice::Saved, PAGE),
        Err(error) => refuse(&admin, &error, form, None).await,
    }
}

pub async fn amend(admin: Admin, Form(form): Form<Fields>) -> Reply {
    let amendment = Amendment::of(&form)?;
    let to_apply = amendment.clone();
    let amended = admin.run_hashing(move |blog| {
        let Amendment { name, password, .. } = &to_apply;
        password.as_deref().map(user::check_password).transpose()?;
        blog.amend_user(name, |user| to_apply.apply(user))?;
        password.as_ref().map_or(Ok(()), |password| blog.set_password(name, password))
    });
    match amended.await {
        Ok(()) if amendment.is_for(&admin.desk.user) => {
            after_amending_oneself(&admin, amendment).await
        }
        Ok(()) => admin.done(Notice::Saved, PAGE),
        Err(error) => refuse(&admin, &error, NewUserForm::default(), Some(amendment)).await,
    }
}

/// Leads to a page that the admin can still open, and says why.
async fn after_amending_oneself(admin: &Admin, amendment: Amendment) -> Reply {
    if amendment.disabled == Some(true) {
        let notice = admin.notice_cookie(Notice::Disabled, 1);
        return Ok(see_other("/login").cookie(SIGN_IN.clear()).cookie(notice).finish());
    }
    let (notice, location) = match amendment.role {
        Some(Role::Author) => (Notice::Demoted, "/admin/articles"),
        _ => (Notice::Saved, PAGE),
    };
    // A new password has ended every sign-in.
    let mut response = match &amendment.password {
        Some(password) => admin.admit(&admin.sign_in(&amendment.name, password).await?, location),
        None => see_other(location),
    };
    Ok(response.cookie(admin.notice_cookie(notice, 1)).finish())
}

async fn refuse(
    admin: &Admin,
    error: &Error,
    form: NewUserForm,
    refused: Option<Amendment>,
) -> Reply {
    let page = UsersPage::load(admin).await?;
    admin.refuse(error, |problem| UsersPage { form, refused, problem, ..page })
}
