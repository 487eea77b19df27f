//! The pages that all readers share, bounded in bytes.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use quick_cache::Weighter;

use super::{Encoding, LONGEST_LEAD, Page};
use crate::blog::{Error, Result};
use crate::domain::article::ArticleId;
use crate::domain::day::Period;

const CAPACITY_BYTES: u64 = 80 << 20;
/// A rough size of a page's key and bookkeeping, and of a page itself.
const OVERHEAD_BYTES: u64 = 512;
const USUAL_PAGE_BYTES: u64 = 8 << 10;
const FAILURES_KEPT: usize = 1024;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Article(ArticleId),
    Standalone(ArticleId),
    Comments(ArticleId, usize),
    /// A page of the latest articles, or of a tag's.
    List(Option<String>, usize),
    Feed(Option<String>),
    Sidebar,
    Ranking(Period),
    Tags,
    Archive(usize),
    Sitemap(Option<usize>),
    Asset(String, bool),
    HotJson,
    TrendingJson,
    ArticlesJson(usize),
}

#[derive(Clone)]
struct Bytes;

impl Weighter<(Key, Encoding), Arc<Page>> for Bytes {
    fn weight(&self, _: &(Key, Encoding), page: &Arc<Page>) -> u64 {
        (page.size() + page.whole.as_ref().map_or(0, |whole| whole.len())) as u64 + OVERHEAD_BYTES
    }
}

pub struct Cache {
    pages: quick_cache::sync::Cache<(Key, Encoding), Arc<Page>, Bytes>,
    /// The latest edit that a page was made after, and that page's date.
    latest: Mutex<(i64, SystemTime)>,
    /// When and why a page last could not be made for want of a store.
    failures: quick_cache::sync::Cache<Key, (Instant, String)>,
}

impl Default for Cache {
    fn default() -> Self {
        // Few shards, because a page that is larger than a shard cannot be kept.
        let mut options = quick_cache::OptionsBuilder::new();
        options.shards(4).weight_capacity(CAPACITY_BYTES);
        options.estimated_items_capacity((CAPACITY_BYTES / USUAL_PAGE_BYTES) as usize);
        let options = options.build().expect("valid options");
        let pages = quick_cache::sync::Cache::with_options(
            options,
            Bytes,
            Default::default(),
            Default::default(),
        );
        Self {
            pages,
            latest: Mutex::new((0, SystemTime::UNIX_EPOCH)),
            failures: quick_cache::sync::Cache::new(FAILURES_KEPT),
        }
    }
}

impl Cache {
    pub fn bytes(&self) -> u64 {
        self.pages.weight()
    }

    /// Now, except that a page made after an edit is dated at least a second after any made before
    /// it. `Last-Modified` is no finer than that.
    pub fn date(&self, edited: i64, now: SystemTime) -> SystemTime {
        let mut latest = self.latest.lock();
        let earliest = latest.1 + Duration::from_secs((edited > latest.0).into());
        // Otherwise the clock has gone back since.
        let date = if earliest <= now + LONGEST_LEAD { earliest.max(now) } else { now };
        *latest = (edited.max(latest.0), date);
        date
    }

    /// A page at least as new as `stamp`. Of many requests for one that is missing, one makes it and
    /// the rest wait. If a store fails them, they get the old page, provided that it `stands`.
    pub async fn get(
        &self,
        key: Key,
        encoding: Encoding,
        stamp: i64,
        make: impl AsyncFn(&Key) -> Result<Page>,
        stands: impl Fn(&Page) -> bool,
    ) -> Result<Arc<Page>> {
        let key = (key, encoding);
        loop {
            // Boxed, so that the state of the rare paths is not carried by every request.
            let page = match self.pages.get(&key) {
                Some(page) => page,
                None => Box::pin(self.fill(&key, &make)).await?,
            };
            if page.stamp >= stamp {
                return Ok(page);
            }
            match Box::pin(self.renew(&key, &page, &make)).await {
                Ok(()) => {}
                Err(Error::Unavailable(_) | Error::Broken(_)) if stands(&page) => return Ok(page),
                Err(error) => {
                    self.pages.remove_if(&key, |held| Arc::ptr_eq(held, &page));
                    return Err(error);
                }
            }
        }
    }

    async fn fill(
        &self,
        key: &(Key, Encoding),
        make: &impl AsyncFn(&Key) -> Result<Page>,
    ) -> Result<Arc<Page>> {
        self.pages.get_or_insert_async(key, self.attempt(&key.0, Instant::now(), make)).await
    }

    /// The old page stays until there is a new one.
    async fn renew(
        &self,
        key: &(Key, Encoding),
        old: &Arc<Page>,
        make: &impl AsyncFn(&Key) -> Result<Page>,
    ) -> Result<()> {
        let arrived = Instant::now();
        let _turn = old.renewing.lock().await;
        if self.pages.peek(key).is_some_and(|held| Arc::ptr_eq(&held, old)) {
            self.pages.insert(key.clone(), self.attempt(&key.0, arrived, make).await?);
        }
        Ok(())
    }

    /// Those who waited for a maker share its failure, or each in turn would wait for the dead store.
    async fn attempt(
        &self,
        key: &Key,
        arrived: Instant,
        make: &impl AsyncFn(&Key) -> Result<Page>,
    ) -> Result<Arc<Page>> {
        if let Some((failed, why)) = self.failures.get(key)
            && failed > arrived
        {
            return Err(Error::Unavailable(why));
        }
        let made = make(key).await;
        if let Err(Error::Unavailable(why)) = &made {
            self.failures.insert(key.clone(), (Instant::now(), why.clone()));
        }
        made.map(Arc::new)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use futures_util::future::join_all;

    use super::*;
    use crate::web::page::Document;

    #[test]
    fn a_crowd_renders_a_cold_page_once_and_an_outdated_one_once_more() {
        let (cache, renders) = (Cache::default(), &Cell::new(0));
        let read = |stamp| {
            cache.get(
                Key::Tags,
                Encoding::Gzip,
                stamp,
                async move |_| {
                    renders.set(renders.get() + 1);
                    tokio::time::sleep(Duration::from_millis(5)).await;
                    Ok(Page::to_keep(
                        Document::json(stamp)?,
                        Encoding::Gzip,
                        stamp,
                        SystemTime::now(),
                    ))
                },
                |_| true,
            )
        };
        actix_web::rt::System::new().block_on(async {
            for stamp in [1, 2] {
                let pages = join_all((0..30).map(|_| read(stamp))).await;
                assert!(pages.into_iter().all(|page| page.unwrap().stamp == stamp));
                assert_eq!(renders.get(), stamp);
            }
        });
    }

    #[test]
    fn a_crowd_waits_for_a_dead_store_once_and_a_later_reader_tries_again() {
        let (cache, tries) = (Cache::default(), Cell::new(0));
        let read = || {
            cache.get(
                Key::Tags,
                Encoding::Gzip,
                0,
                async |_| {
                    tries.set(tries.get() + 1);
                    tokio::time::sleep(Duration::from_millis(5)).await;
                    Err(Error::Unavailable("no answer".into()))
                },
                |_| true,
            )
        };
        actix_web::rt::System::new().block_on(async {
            let answers = join_all((0..30).map(|_| read())).await;
            assert!(answers.iter().all(|answer| matches!(answer, Err(Error::Unavailable(_)))));
            assert_eq!(tries.get(), 1);
            assert!(read().await.is_err());
            assert_eq!(tries.get(), 2);
        });
    }
}
