//! Where things were before: an imported post's addresses and origin, a tag's page, an upload, or a
//! page's earlier slug.

use diesel::prelude::*;
use sha2::{Digest, Sha256};

use super::literal::text;
use super::schema::old_addresses;
use super::upsert::Upsert;
use super::{Change, Connection, Result};
use crate::domain::article::ArticleId;

#[derive(Clone)]
pub enum Target {
    Article(ArticleId),
    Path(String),
}

/// An address can be longer than MySQL lets a key be.
fn digest(address: &str) -> String {
    hex::encode(&Sha256::digest(address)[..16])
}

pub fn find(connection: &mut Connection, address: &str) -> Result<Option<Target>> {
    let row = old_addresses::table.find(digest(address));
    let found = row.select((old_addresses::article_id, old_addresses::path)).first(connection);
    Ok(found.optional()?.map(target))
}

fn target((article, path): (Option<i32>, String)) -> Target {
    article.map_or(Target::Path(path), |id| Target::Article(ArticleId(id)))
}

/// Where the first of these addresses that is known leads.
pub fn find_first(connection: &mut Connection, addresses: &[String]) -> Result<Option<Target>> {
    let digests: Vec<_> = addresses.iter().map(|address| digest(address)).collect();
    let rows: Vec<(String, Option<i32>, String)> = old_addresses::table
        .filter(old_addresses::digest.eq_any(&digests))
        .select((old_addresses::digest, old_addresses::article_id, old_addresses::path))
        .load(connection)?;
    let first =
        rows.into_iter().min_by_key(|row| digests.iter().position(|digest| *digest == row.0));
    Ok(first.map(|(_, article, path)| target((article, path))))
}

/// The first to claim an address keeps it.
pub fn claim(change: &mut Change, claims: &[(String, Target)]) -> Result<()> {
    let row = |(address, target): &(String, Target)| {
        let (article, path) = match target {
            Target::Article(id) => (id.to_string(), ""),
            Target::Path(path) => ("NULL".into(), path.as_str()),
        };
        format!("'{}', {}, {article}, {}", digest(address), text(address), text(path))
    };
    Upsert {
        table: "old_addresses",
        key: &["digest"],
        added: &[],
        raised: &[],
        kept: &["address", "article_id", "path"],
    }
    .run(change, claims, row)
}

/// The paths that lead to an article.
pub fn of(connection: &mut Connection, article: ArticleId) -> Result<Vec<String>> {
    let own = old_addresses::table.filter(old_addresses::article_id.eq(article.0));
    Ok(own
        .filter(old_addresses::address.like("/%"))
        .select(old_addresses::address)
        .order(old_addresses::address)
        .load(connection)?)
}
