//! Staff: the people who sign in, and what each may change.

use super::article::Article;
use super::line;
use super::named::named;
use super::refusal::Refusal;

const MAX_NAME_LENGTH: usize = 60;
const MAX_EMAIL_LENGTH: usize = 254;
pub const MIN_PASSWORD_LENGTH: usize = 8;
const MAX_PASSWORD_LENGTH: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UserId(pub i32);

named! {
    pub enum Role {
        Author = "author",
        Admin = "admin",
    }
}

#[derive(Clone, Debug)]
pub struct User {
    pub id: UserId,
    pub name: String,
    pub role: Role,
    /// Where mail about comments goes; empty for none.
    pub email: String,
    pub disabled: bool,
}

impl User {
    pub fn is_admin(&self) -> bool {
        self.role == Role::Admin
    }

    pub fn is_called(&self, name: &str) -> bool {
        line::fold(&self.name) == line::fold(&line::tidy(name))
    }

    pub fn may_change(&self, article: &Article) -> bool {
        self.is_admin() || article.author == self.id
    }

    /// Whose articles this user works on: their own, or, as `None`, everyone's.
    pub fn reach(&self) -> Option<UserId> {
        (!self.is_admin()).then_some(self.id)
    }
}

pub fn parse_name(typed: &str) -> Result<String, Refusal> {
    let name = line::tidy(typed);
    // It is the folded name that is stored as the key, and folding can lengthen it.
    Refusal::if_longer(&line::fold(&name), MAX_NAME_LENGTH, |t| t.name_too_long)?;
    Refusal::if_longer(&name, MAX_NAME_LENGTH, |t| t.name_too_long)?;
    if name.is_empty() { Err(Refusal::new(|t| t.name_missing)) } else { Ok(name) }
}

/// A mail address, or nothing.
pub fn parse_email(typed: &str) -> Result<String, Refusal> {
    let email = typed.trim();
    let plain = |part: &str| {
        let is_word = |word: &str| {
            !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "+-_'=".contains(c))
        };
        part.split('.').all(is_word)
    };
    let valid = email.split_once('@').is_some_and(|(user, host)| plain(user) && plain(host));
    if email.is_empty() || (valid && email.len() <= MAX_EMAIL_LENGTH) {
        Ok(email.to_owned())
    } else {
        Err(Refusal::new(|t| t.not_an_email).with(email))
    }
}

pub fn check_password(password: &str) -> Result<(), Refusal> {
    Refusal::if_longer(password, MAX_PASSWORD_LENGTH, |t| t.password_too_long)?;
    if password.chars().count() < MIN_PASSWORD_LENGTH {
        return Err(Refusal::new(|t| t.password_too_short).with(MIN_PASSWORD_LENGTH));
    }
    Ok(())
}
