//! Staff accounts.

use diesel::prelude::*;

use super::schema::users;
use super::{Change, Connection, Result, choice};
use crate::domain::line;
use crate::domain::user::{Role, User, UserId};

#[derive(Queryable, Selectable)]
#[diesel(table_name = users)]
pub(super) struct Row {
    id: i32,
    name: String,
    role: String,
    email: String,
    disabled: bool,
}

impl Row {
    pub(super) fn parse(self) -> Result<User> {
        let Self { id, name, role, email, disabled } = self;
        Ok(User { id: UserId(id), name, role: choice(&role)?, email, disabled })
    }
}

pub fn all(connection: &mut Connection) -> Result<Vec<User>> {
    let rows = users::table.select(Row::as_select()).order(users::id).load(connection)?;
    rows.into_iter().map(Row::parse).collect()
}

pub fn find(connection: &mut Connection, id: UserId) -> Result<Option<User>> {
    let row = users::table.find(id.0).select(Row::as_select()).first(connection).optional()?;
    row.map(Row::parse).transpose()
}

/// The user of this name, in any letter case, and the hash of their password.
pub fn named(connection: &mut Connection, name: &str) -> Result<Option<(User, String)>> {
    let found = users::table
        .filter(users::folded_name.eq(line::fold(&line::tidy(name))))
        .select((Row::as_select(), users::password_hash))
        .first::<(Row, String)>(connection)
        .optional()?;
    found.map(|(row, hash)| Ok((row.parse()?, hash))).transpose()
}

pub fn insert(
    change: &mut Change,
    name: &str,
    role: Role,
    email: &str,
    hash: &str,
) -> Result<User> {
    let row = (
        users::name.eq(name),
        users::folded_name.eq(line::fold(name)),
        users::role.eq(role.name()),
        users::email.eq(email),
        users::password_hash.eq(hash),
        users::disabled.eq(false),
    );
    diesel::insert_into(users::table).values(row).execute(&mut **change)?;
    // No other write can have come between.
    let id = UserId(users::table.select(users::id).order(users::id.desc()).first(&mut **change)?);
    Ok(User { id, name: name.into(), role, email: email.into(), disabled: false })
}

pub fn update(change: &mut Change, user: &User) -> Result<()> {
    let values = (
        users::role.eq(user.role.name()),
        users::email.eq(&user.email),
        users::disabled.eq(user.disabled),
    );
    diesel::update(users::table.find(user.id.0)).set(values).execute(&mut **change)?;
    Ok(())
}

pub fn set_password(change: &mut Change, id: UserId, hash: &str) -> Result<()> {
    let user = users::table.find(id.0);
    diesel::update(user).set(users::password_hash.eq(hash)).execute(&mut **change)?;
    Ok(())
}
