//! The full-text index. It holds nothing that is not in SQL, and is rebuilt whenever it is in doubt.

pub mod excerpt;
mod folder;
mod query;
mod words;

use std::fs;
use std::path::{Path, PathBuf};

use parking_lot::RwLock;
use tantivy::collector::TopDocs;
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions, Value,
};
use tantivy::{
    DocAddress, Index, IndexReader, IndexWriter, ReloadPolicy, Result, TantivyDocument,
    TantivyError, Term, doc,
};

use self::excerpt::{Marked, Marker};
use crate::domain::article::{Article, ArticleId};
use crate::domain::paging::Paging;
use crate::domain::tag::Tag;

/// Change the number when words are cut differently: an index of another schema is rebuilt.
const TOKENIZER: &str = "words-1";
pub const WRITER_BYTES: usize = 24 << 20;
const MAX_RESULTS: usize = 200;

#[derive(Clone, Copy)]
struct Fields {
    id: Field,
    title: Field,
    tags: Field,
    text: Field,
}

pub struct Search {
    folder: PathBuf,
    reader: RwLock<IndexReader>,
    fields: Fields,
}

/// A page of results, best first, each with its excerpt.
pub struct Found {
    pub paging: Paging,
    pub articles: Vec<(ArticleId, Marked)>,
}

impl Search {
    pub fn open(folder: &Path) -> Result<Self> {
        Self::open_as_it_is(folder).or_else(|error| {
            tracing::warn!(%error, "the search index is unusable, and will be rebuilt");
            fs::remove_dir_all(folder)?;
            Self::open_as_it_is(folder)
        })
    }

    /// Opens the index afresh after a failure. If it is damaged, an empty one takes its place.
    pub fn reopen(&self) -> Result<()> {
        if Self::verify(&self.folder).is_err() {
            fs::remove_dir_all(&self.folder)?;
        }
        *self.reader.write() = Self::open(&self.folder)?.reader.into_inner();
        Ok(())
    }

    /// Checks the files of an index that a server may have open, and returns how many articles it has.
    pub fn verify(folder: &Path) -> Result<Option<u64>> {
        if !folder.join("meta.json").exists() {
            return Ok(None);
        }
        let index = Index::open_in_dir(folder)?;
        match index.validate_checksum()?.into_iter().next() {
            Some(file) => {
                Err(TantivyError::InternalError(format!("{} is damaged", file.display())))
            }
            None => Ok(Some(index.reader()?.searcher().num_docs())),
        }
    }

    fn open_as_it_is(folder: &Path) -> Result<Self> {
        let indexing = TextFieldIndexing::default().set_tokenizer(TOKENIZER);
        let text = TextOptions::default().set_indexing_options(
            indexing.set_index_option(IndexRecordOption::WithFreqsAndPositions),
        );
        let mut schema = Schema::builder();
        let fields = Fields {
            id: schema.add_i64_field("id", INDEXED | FAST),
            title: schema.add_text_field("title", text.clone()),
            tags: schema.add_text_field("tags", text.clone()),
            text: schema.add_text_field("text", text.set_stored()),
        };
        let index = index_in(folder, schema.build())?;
        // A block of stored texts is as long as its longest article, so none is cached.
        let reader = index.reader_builder().doc_store_cache_num_blocks(0);
        let reader = RwLock::new(reader.reload_policy(ReloadPolicy::Manual).try_into()?);
        Ok(Self { folder: folder.into(), reader, fields })
    }

    /// The label of the last update, which says how far the index has followed SQL. An index that has
    /// been removed meanwhile, as a repair does with a damaged one, begins again with none.
    pub fn label(&self) -> Result<String> {
        let index = index_in(&self.folder, self.reader.read().searcher().schema().clone())?;
        Ok(index.load_metas()?.payload.unwrap_or_default())
    }

    pub fn update(&self) -> Result<Update<'_>> {
        // A merge takes whole files, so the writer maps them all, for as long as it lives.
        let index = Index::open_in_dir(&self.folder)?;
        index.tokenizers().register(TOKENIZER, words::Words);
        Ok(Update { writer: index.writer_with_num_threads(1, WRITER_BYTES)?, search: self })
    }

    /// Only articles that are `shown` are found, so a withdrawn one goes before the index follows.
    pub fn find(
        &self,
        typed: &str,
        marker: &Marker,
        page: usize,
        size: usize,
        shown: impl Fn(ArticleId) -> bool,
    ) -> Result<Found> {
        let searcher = self.reader.read().searcher();
        let best = TopDocs::with_limit(MAX_RESULTS).order_by_score();
        let best: Vec<(f32, DocAddress)> =
            searcher.search(&query::build(typed, self.fields), &best)?;
        let ids = searcher.segment_readers().iter().map(|segment| segment.fast_fields().i64("id"));
        let ids = ids.collect::<Result<Vec<_>>>()?;
        let identify = |(score, at): (f32, DocAddress)| {
            Some((score, ArticleId(ids[at.segment_ord as usize].first(at.doc_id)? as i32), at))
        };
        let mut hits: Vec<_> =
            best.into_iter().filter_map(identify).filter(|hit| shown(hit.1)).collect();
        hits.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));

        let paging = Paging::nearest(page, size, hits.len());
        let with_excerpt = |&(_, id, at): &(f32, ArticleId, DocAddress)| {
            let document: TantivyDocument = searcher.doc(at)?;
            let text = document.get_first(self.fields.text).and_then(|value| value.as_str());
            Ok((id, marker.excerpt(text.unwrap_or_default())))
        };
        Ok(Found {
            paging,
            articles: hits[paging.range()].iter().map(with_excerpt).collect::<Result<_>>()?,
        })
    }
}

fn index_in(folder: &Path, schema: Schema) -> Result<Index> {
    fs::create_dir_all(folder)?;
    Index::open_or_create(folder::Folder::open(folder)?, schema)
}

/// Changes to the index, which take effect together.
pub struct Update<'a> {
    search: &'a Search,
    writer: IndexWriter,
}

impl Update<'_> {
    pub fn clear(&mut self) -> Result<()> {
        self.writer.delete_all_documents().map(drop)
    }

    pub fn remove(&mut self, id: ArticleId) {
        self.writer.delete_term(Term::from_field_i64(self.search.fields.id, id.0.into()));
    }

    pub fn add(&mut self, article: &Article, words: String) -> Result<()> {
        let Fields { id, title, tags, text } = self.search.fields;
        let document = doc!(
            id => i64::from(article.id.0),
            title => article.title.as_str(),
            tags => Tag::list(&article.tags),
            text => words,
        );
        self.writer.add_document(document).map(drop)
    }

    /// Waits until what has been added is on the disk and no longer in memory.
    pub fn drain(&mut self) -> Result<()> {
        self.writer.prepare_commit().map(drop)
    }

    pub fn commit(mut self, label: &str) -> Result<()> {
        let mut commit = self.writer.prepare_commit()?;
        commit.set_payload(label);
        commit.commit()?;
        self.search.reader.read().reload()?;
        self.writer.wait_merging_threads()?;
        self.search.reader.read().reload()
    }
}
