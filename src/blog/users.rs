//! Staff accounts, from the first one on.

use anyhow::anyhow;
use argon2::Argon2;
use argon2::password_hash::PasswordHasher;

use super::{Blog, Error, Result, Token, settings};
use crate::db;
use crate::domain::refusal::Refusal;
use crate::domain::settings::Setting;
use crate::domain::user::{self, Role, User};

impl Blog {
    pub fn users(&self) -> Result<Vec<User>> {
        Ok(self.db.read(db::users::all)?)
    }

    pub fn add_user(&self, name: &str, role: Role, email: &str, password: &str) -> Result<User> {
        let (email, hash) = (user::parse_email(email)?, hash(password)?);
        self.db.write(|change| insert(change, name, role, &email, &hash))
    }

    /// Changes a user's role, mail address or whether they may sign in.
    pub fn amend_user(&self, name: &str, amend: impl FnOnce(&mut User)) -> Result<()> {
        let can_run_the_site = |user: &User| user.is_admin() && !user.disabled;
        self.db.write(|change| {
            let mut user = named(change, name)?;
            let could = can_run_the_site(&user);
            amend(&mut user);
            user.email = user::parse_email(&user.email)?;
            db::users::update(change, &user)?;
            if could && !db::users::all(change)?.iter().any(can_run_the_site) {
                return Err(Refusal::new(|t| t.last_admin).into());
            }
            if user.disabled {
                db::sign_ins::revoke_all(change, user.id)?;
            }
            Ok(())
        })
    }

    /// Also signs the user out everywhere.
    pub fn set_password(&self, name: &str, password: &str) -> Result<()> {
        let hash = hash(password)?;
        self.db.write(|change| {
            let user = named(change, name)?;
            db::users::set_password(change, user.id, &hash)?;
            Ok(db::sign_ins::revoke_all(change, user.id)?)
        })
    }

    /// What opens `/setup`, for as long as there is no account.
    pub fn setup_token(&self) -> Result<Option<Token>> {
        let token = self.node.as_ref().map(|node| node.setup_token.clone());
        Ok(if self.users()?.is_empty() { token } else { None })
    }

    /// Fails unless this is the token that opens `/setup`.
    pub fn check_setup_token(&self, token: &str) -> Result<()> {
        let expected = self.setup_token()?.ok_or(Error::NotFound)?;
        if Token::parse(token) == Some(expected) {
            Ok(())
        } else {
            Err(Error::Denied(Refusal::new(|t| t.setup_needs_link)))
        }
    }

    /// Makes the first admin, with the settings that they chose.
    pub fn set_up(
        &self,
        token: &str,
        name: &str,
        password: &str,
        chosen: &[(Setting, String)],
    ) -> Result<User> {
        self.check_setup_token(token)?;
        let hash = hash(password)?;
        self.change(|change| {
            if !db::users::all(change)?.is_empty() {
                return Err(Error::NotFound);
            }
            settings::store(change, chosen)?;
            insert(change, name, Role::Admin, "", &hash)
        })
    }
}

fn named(connection: &mut db::Connection, name: &str) -> Result<User> {
    let found = db::users::named(connection, name)?;
    Ok(found.ok_or_else(|| Refusal::new(|t| t.no_such_user).with(name))?.0)
}

fn insert(
    change: &mut db::Change,
    name: &str,
    role: Role,
    email: &str,
    hash: &str,
) -> Result<User> {
    let name = user::parse_name(name)?;
    if db::users::named(change, &name)?.is_some() {
        return Err(Refusal::new(|t| t.name_taken).with(name).into());
    }
    Ok(db::users::insert(change, &name, role, email, hash)?)
}

pub(super) fn hash(password: &str) -> Result<String> {
    user::check_password(password)?;
    let hash = Argon2::default().hash_password(password.as_bytes());
    Ok(hash.map_err(|error| anyhow!("cannot hash a password: {error}"))?.to_string())
}
