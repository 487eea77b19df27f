//! The static site that a file belongs to, and what it would not have published.

use std::fs;
use std::path::{Path, PathBuf};

use crate::domain::line;
use crate::formats::import::generators::Generator;
use crate::formats::import::generators::front_matter::{self, Fields};

/// The folders in which generators keep posts.
pub(super) const POSTS: [&str; 3] = ["_posts", "_drafts", "content"];
const CONFIGS: [&str; 10] = [
    "_config.yml",
    "_config.yaml",
    "hugo.toml",
    "hugo.yaml",
    "config.toml",
    "config.yaml",
    "config.yml",
    "config/_default/hugo.toml",
    "config/_default/config.toml",
    "config/_default/hugo.yaml",
];

pub(super) struct StaticSite {
    pub generator: Generator,
    pub root: PathBuf,
    pub config: Fields,
    /// Its content has folders of posts, so the files beside those are pages.
    pub has_sections: bool,
}

impl StaticSite {
    /// `posts` is `_posts`, `_drafts` or `content`, or any other folder.
    pub fn around(posts: &Path) -> Self {
        let above = posts.parent().unwrap_or(posts);
        let (generator, root) = match posts
            .file_name()
            .and_then(|name| name.to_str())
            .filter(|name| POSTS.contains(name))
        {
            None => (Generator::Unknown, posts),
            Some("content") => (Generator::Hugo, above),
            Some(_) if above.ends_with("source") => {
                (Generator::Hexo, above.parent().unwrap_or(above))
            }
            Some(_) => (Generator::Jekyll, above),
        };
        let read = |file: &Path| {
            let text = fs::read_to_string(file).ok()?;
            if file.extension()? == "toml" { Fields::toml(&text) } else { Fields::yaml(&text) }
        };
        // Jekyll allows `_posts` in a folder below its root.
        let configured = |root: &&Path| CONFIGS.iter().any(|name| root.join(name).is_file());
        let depth = if generator == Generator::Jekyll { 3 } else { 1 };
        let root = root.ancestors().take(depth).find(configured).unwrap_or(root);
        let mut config = CONFIGS.iter().find_map(|name| read(&root.join(name))).unwrap_or_default();
        config.merge(
            "permalinks",
            read(&root.join("config/_default/permalinks.toml")).unwrap_or_default(),
        );
        let mut children =
            posts.read_dir().into_iter().flatten().flatten().map(|child| child.path());
        let has_sections = generator == Generator::Hugo
            && children.any(|child| child.is_dir() && !child.join("index.md").exists());
        Self { generator, root: root.into(), config, has_sections }
    }

    /// Why the generator would not have published this file as a post of its own.
    pub fn holds_back(&self, file: &Path, path: &str, is_page: bool) -> Option<&'static str> {
        let name = path.rsplit('/').next().unwrap_or_default();
        let is_under = |key| {
            self.config
                .all(key)
                .iter()
                .any(|folder| file.starts_with(self.root.join(folder.trim_matches('/'))))
        };
        match self.generator {
            Generator::Hugo => {
                let mut above = file.ancestors().skip(1).take(path.matches('/').count());
                (!name.starts_with("index.")
                    && above.any(|folder| folder.join("index.md").exists()))
                .then_some("part of a bundle")
            }
            Generator::Jekyll if is_under("exclude") => Some("exclude"),
            // Which of the defaults it is for is not known, so any of their folders will do.
            Generator::Jekyll
                if self
                    .config
                    .all("defaults.values.published")
                    .iter()
                    .any(|value| value == "false")
                    && is_under("defaults.scope.path") =>
            {
                Some("defaults")
            }
            Generator::Jekyll
                if !is_page
                    && !self.config.all("title").is_empty()
                    && !name.starts_with(|c: char| c.is_ascii_digit()) =>
            {
                Some("no date in its name")
            }
            _ => None,
        }
    }
}

/// Whether its name, its folder or a section's own page keeps the generator from publishing it.
pub(super) fn is_held_back(file: &Path, path: &str, generator: Generator) -> bool {
    let is_hidden = |part: &str| {
        part.starts_with('_') && (generator != Generator::Hugo)
            || part.eq_ignore_ascii_case("drafts")
    };
    let says_draft = |section: &Path| {
        let text = line::with_plain_line_ends(
            &fs::read_to_string(section.join("_index.md")).unwrap_or_default(),
        );
        front_matter::split(&text).0.is_some_and(|fields| {
            [("draft", true), ("cascade.draft", true), ("cascade.build.render", false)]
                .iter()
                .any(|(key, value)| fields.flag(key) == Some(*value))
        })
    };
    path.split('/').any(is_hidden)
        || (generator == Generator::Hugo
            && file.ancestors().skip(1).take(path.split('/').count()).any(says_draft))
}
