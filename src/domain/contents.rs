//! The blog's table of contents: everything that is public, and nothing else.
//!
//! Every list, count, board and feed is drawn from here, so none of them needs SQL and none can
//! show a draft.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::article::{Article, ArticleId};
use super::tag::Tag;

#[derive(Default)]
pub struct Contents {
    by_id: HashMap<ArticleId, Arc<Article>>,
    newest: Shelf,
    by_tag: BTreeMap<String, Shelf>,
    pages: BTreeMap<ArticleId, Arc<Article>>,
    longest_html: usize,
}

/// Articles, newest first.
type Shelf = Vec<Arc<Article>>;

fn order(article: &Article) -> impl Ord + use<> {
    Reverse((article.dated(), article.id))
}

impl Contents {
    /// Takes in articles that have changed, whether into public view or out of it.
    pub fn update(&mut self, changed: Vec<Article>) {
        self.replace(changed.iter().map(|article| article.id).collect(), changed);
    }

    /// Drops articles that were purged before their deletion had been taken in.
    pub fn keep_only(&mut self, remaining: &HashSet<ArticleId>) {
        let held = self.by_id.keys().chain(self.pages.keys());
        self.replace(held.filter(|id| !remaining.contains(id)).copied().collect(), Vec::new());
    }

    fn replace(&mut self, ids: HashSet<ArticleId>, changed: Vec<Article>) {
        let mut touched = HashSet::default();
        for id in &ids {
            self.pages.remove(id);
            touched.extend(self.by_id.remove(id).iter().flat_map(|old| &old.tags).map(Tag::key));
        }
        let unchanged = |article: &Arc<Article>| !ids.contains(&article.id);
        self.newest.retain(unchanged);
        for key in &touched {
            self.by_tag.entry(key.clone()).or_default().retain(unchanged);
        }

        for article in changed.into_iter().filter(Article::is_public).map(Arc::new) {
            if !article.is_listed() {
                self.pages.insert(article.id, article);
                continue;
            }
            for key in article.tags.iter().map(Tag::key) {
                self.by_tag.entry(key.clone()).or_default().push(article.clone());
                touched.insert(key);
            }
            self.longest_html = self.longest_html.max(article.html_bytes);
            self.newest.push(article.clone());
            self.by_id.insert(article.id, article);
        }

        // The shelves are nearly in order already, which this sort is quick at.
        self.newest.sort_by_key(|article| order(article));
        for (_, shelf) in self.by_tag.iter_mut().filter(|(key, _)| touched.contains(*key)) {
            shelf.sort_by_key(|article| order(article));
        }
        self.by_tag.retain(|_, shelf| !shelf.is_empty());
    }

    pub fn article(&self, id: ArticleId) -> Option<&Arc<Article>> {
        self.by_id.get(&id)
    }

    pub fn article_or_page(&self, id: ArticleId) -> Option<&Arc<Article>> {
        self.by_id.get(&id).or(self.pages.get(&id))
    }

    /// At least the bytes of the longest article's HTML.
    pub fn longest_html(&self) -> usize {
        self.longest_html
    }

    pub fn newest(&self) -> &[Arc<Article>] {
        &self.newest
    }

    pub fn pages(&self) -> impl Iterator<Item = &Arc<Article>> {
        self.pages.values()
    }

    /// The tag with this key and its articles, or with no key, all articles.
    pub fn shelf(&self, key: Option<&str>) -> Option<(Option<&Tag>, &[Arc<Article>])> {
        let Some(key) = key else { return Some((None, &self.newest)) };
        let (tag, articles) = Self::spelled(self.by_tag.get_key_value(key)?)?;
        Some((Some(tag), articles))
    }

    /// Every tag with its articles, in alphabetical order.
    pub fn tags(&self) -> impl Iterator<Item = (&Tag, &[Arc<Article>])> {
        self.by_tag.iter().filter_map(Self::spelled)
    }

    /// A tag goes by the spelling of its oldest article.
    fn spelled<'a>((key, shelf): (&String, &'a Shelf)) -> Option<(&'a Tag, &'a [Arc<Article>])> {
        Some((shelf.last()?.tags.iter().find(|tag| tag.key() == *key)?, shelf))
    }

    /// The articles published just before and just after this one.
    pub fn neighbours(&self, article: &Article) -> [Option<Arc<Article>>; 2] {
        match self.newest.binary_search_by_key(&order(article), |other| order(other)) {
            Ok(at) => [at + 1, at.wrapping_sub(1)].map(|at| self.newest.get(at).cloned()),
            Err(_) => [None, None],
        }
    }

    /// The articles that share most with this one. A rare tag says more than a common one.
    pub fn related(&self, article: &Article, count: usize) -> Vec<Arc<Article>> {
        /// Of a large tag, only so many on either side in time are considered.
        const REACH: usize = 100;
        let mut closeness: HashMap<ArticleId, (usize, &Arc<Article>)> = HashMap::default();
        for shelf in article.tags.iter().filter_map(|tag| self.by_tag.get(&tag.key())) {
            let at = shelf.partition_point(|other| order(other) < order(article));
            for other in shelf.iter().skip(at.saturating_sub(REACH)).take(2 * REACH) {
                closeness.entry(other.id).or_insert((0, other)).0 += 1000 + 1000 / shelf.len();
            }
        }
        closeness.remove(&article.id);
        let mut found: Vec<_> = closeness.into_values().collect();
        found.sort_by_key(|&(closeness, other)| {
            (Reverse(closeness), other.dated().duration_since(article.dated()).abs(), other.id)
        });
        found.into_iter().take(count).map(|(_, other)| other.clone()).collect()
    }
}
