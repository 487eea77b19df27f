//! Where an address of the blog that was here before leads now.

use super::{Blog, Result};
use crate::db::old_addresses::{self, Target};
use crate::domain::old_address::{self, ANY_FOLDER};
use crate::domain::slug::Slug;

impl Blog {
    /// `address` is a path, perhaps with a query. Nothing leads to what is not public.
    pub fn moved(&self, address: &str) -> Result<Option<String>> {
        let normal = old_address::normalise(address);
        let Some(followed) = old_address::feed_of(address) else {
            return match (self.page_moved(&normal)?, old_address::without_sub_page(&normal)) {
                (None, Some(whole)) => self.page_moved(whole),
                (found, _) => Ok(found),
            };
        };
        if normal.starts_with("/tag/") && normal.ends_with("/feed.xml") {
            return Ok(None); // One of our own, of a tag that has no articles.
        }
        // No subscriber is lost: a feed that has no twin here leads to the main one.
        let tag = self.page_moved(&followed)?.filter(|page| page.starts_with("/tag/"));
        Ok(Some(tag.unwrap_or_default() + "/feed.xml"))
    }

    fn page_moved(&self, normal: &str) -> Result<Option<String>> {
        let uploads =
            old_address::upload_tails(normal).into_iter().map(|tail| format!("{ANY_FOLDER}{tail}"));
        let addresses: Vec<_> = [normal.to_owned()].into_iter().chain(uploads).collect();
        match self.db.read(|connection| old_addresses::find_first(connection, &addresses))? {
            Some(Target::Path(path)) => return Ok(Some(path)),
            Some(Target::Article(id)) => {
                return Ok(self.contents().article_or_page(id).map(|found| found.path()));
            }
            None => {}
        }
        let contents = self.contents();
        let tag = old_address::tag_in(normal).and_then(|name| {
            contents.tags().map(|(tag, _)| tag).find(|tag| {
                tag.key().replace(' ', "-") == name || Slug::of(tag.as_str()).as_str() == name
            })
        });
        let page_number =
            normal.strip_prefix("/page/").and_then(|number| number.parse::<u32>().ok());
        let list = match normal {
            "/" => Some("/"),
            "/archives" | "/posts" | "/post" => Some("/archive"),
            _ if old_address::is_month(normal) => Some("/archive"),
            "/categories" => Some("/tags"),
            _ => None,
        };
        Ok(tag
            .map(|tag| tag.path())
            .or(page_number.map(|number| format!("/?page={number}")))
            .or(list.map(String::from)))
    }
}
