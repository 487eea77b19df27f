//! Finding the posts in a static site's folder, or in any folder of Markdown.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use foldhash::HashMap;
use jiff::Timestamp;
use walkdir::WalkDir;

use super::Run;
use super::site::{POSTS, StaticSite, is_held_back};
use crate::blog::Result;
use crate::domain::arrival::Arrival;
use crate::domain::line;
use crate::domain::refusal::Refusal;
use crate::formats::import::generators::front_matter;
use crate::formats::import::generators::{self, Generator, Place};

/// What a site keeps beside its posts.
const NOT_POSTS: [&str; 11] = [
    "node_modules",
    "themes",
    "archetypes",
    "scaffolds",
    "public",
    "_site",
    "vendor",
    "_layouts",
    "_includes",
    "layouts",
    "resources",
];
/// Larger than any article may be, with room for its front matter.
const MAX_FILE_BYTES: u64 = 16 << 20;

pub(super) fn is_markdown(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ["md", "markdown", "mdown", "mkd", "mdx"].contains(&extension.as_str())
}

/// Jekyll's own importers write posts as HTML with front matter.
fn is_html_post(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "html")
        && path.iter().any(|part| part == "_posts" || part == "_drafts")
}

pub(super) fn read(run: &mut Run) -> Result<()> {
    let (zone, now) = (run.blog.settings().timezone.clone(), run.blog.now());
    let top = run.import.path.canonicalize().context("cannot find what is to be imported")?;
    let folder = if top.is_dir() { &top } else { top.parent().unwrap_or(&top) };
    let files = list(run, &top);
    if files.is_empty() {
        return Err(Refusal::new(|t| t.import_unknown).into());
    }
    let posts_folder = |file: &Path| {
        let within_reach =
            file.ancestors().take(file.components().count() - folder.components().count() + 3);
        let is_one = |above: &&Path| POSTS.iter().any(|name| above.ends_with(name));
        within_reach
            .filter(is_one)
            .last()
            .filter(|_| run.import.uploaded_as.is_none())
            .map(PathBuf::from)
    };
    let homes: Vec<_> = files.iter().map(|file| posts_folder(file)).collect();
    let main_home = homes.iter().flatten().next().cloned();
    let mut sites: HashMap<PathBuf, StaticSite> = HashMap::default();

    for (done, (file, home)) in files.iter().zip(homes).enumerate() {
        (run.progress)(done + 1, files.len());
        let label = run.import.uploaded_as.clone().unwrap_or_else(|| slashed(file, folder));
        let text = match text_of(file) {
            Ok(text) => text,
            Err(why) => {
                run.note(label, Refusal::new(|t| t.import_skipped).with(why));
                continue;
            }
        };
        let posts = home.clone().or(main_home.clone()).unwrap_or(folder.into());
        let site = sites.entry(posts.clone()).or_insert_with(|| StaticSite::around(&posts));
        // Outside its posts, Jekyll and Hexo make a page of any file that has front matter.
        let is_outside = home.is_none() && main_home.is_some();
        let path = run.import.uploaded_as.clone().unwrap_or_else(|| {
            slashed(file, if is_outside { posts.parent().unwrap_or(folder) } else { &posts })
        });
        let is_listing = path.rsplit('/').next().is_some_and(|name| name.starts_with("_index."));
        if is_listing
            || text.trim().is_empty()
            || (is_outside && (site.generator == Generator::Hugo || !is_page_with_text(&text)))
        {
            run.note(label, Refusal::new(|t| t.import_no_post));
            continue;
        }
        let depth = path.matches('/').count() - usize::from(path.contains("/index."));
        let place = Place {
            generator: site.generator,
            path: &path,
            is_page: is_outside
                || (site.has_sections
                    && (depth == 0 || path.starts_with("page/") || path.starts_with("pages/"))),
            is_draft: posts.ends_with("_drafts") && !is_outside
                || is_held_back(file, &path, site.generator),
            modified: file
                .metadata()
                .and_then(|about| about.modified())
                .ok()
                .and_then(|time| Timestamp::try_from(time).ok())
                .unwrap_or(now),
            held_back: site.holds_back(file, &path, is_outside),
            above: &slashed(
                posts
                    .parent()
                    .filter(|_| site.generator == Generator::Jekyll)
                    .unwrap_or(&site.root),
                &site.root,
            ),
            config: &site.config,
        };
        let arrival = Arrival { label, ..generators::arrival(&text, &place, &zone, now) };
        if run.import.uploaded_as.is_some() {
            run.take(arrival, &[])?;
            continue;
        }
        // The first is the limit of what may be read. Hexo keeps a post's images in a folder of its name.
        let (own, served) = (
            file.with_extension(""),
            ["static", "source", "assets"].map(|name| site.root.join(name)),
        );
        let beside = file.parent().unwrap_or(folder);
        run.take(arrival, &[&site.root, beside, &own, &served[0], &served[1], &served[2], &posts])?;
    }
    Ok(())
}

fn list(run: &mut Run, top: &Path) -> Vec<PathBuf> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_among_posts = entry
            .path()
            .ancestors()
            .take(entry.depth() + 1)
            .any(|above| POSTS.iter().any(|posts| above.ends_with(posts)));
        entry.depth() == 0
            || !(name.starts_with('.') || (NOT_POSTS.contains(&&*name) && !is_among_posts))
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(top).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry)
                if entry.depth() == 0
                    || is_markdown(entry.path())
                    || is_html_post(entry.path()) =>
            {
                files.push(entry.into_path())
            }
            Ok(entry)
                if entry.path().extension().is_some_and(|end| {
                    ["html", "adoc", "org", "rst", "textile"].iter().any(|other| end == *other)
                }) =>
            {
                if entry
                    .path()
                    .ancestors()
                    .any(|above| POSTS.iter().any(|posts| above.ends_with(posts)))
                {
                    run.note(slashed(entry.path(), top), Refusal::new(|t| t.import_no_post));
                }
            }
            Ok(_) => {}
            Err(error) => run.note(top.display(), Refusal::new(|t| t.import_skipped).with(error)),
        }
    }
    files
}

fn text_of(file: &Path) -> std::result::Result<String, String> {
    if file.metadata().is_ok_and(|about| about.len() > MAX_FILE_BYTES) {
        return Err(Refusal::new(|t| t.body_too_long)
            .with(crate::domain::article::MAX_BODY_MIB)
            .to_string());
    }
    let text = String::from_utf8(fs::read(file).map_err(|error| error.to_string())?);
    // UTF-16 without a mark passes for UTF-8 with a NUL after each letter.
    text.ok()
        .filter(|text| !text.contains('\0'))
        .ok_or_else(|| Refusal::new(|t| t.import_not_utf8).to_string())
}

fn is_page_with_text(text: &str) -> bool {
    let text = line::with_plain_line_ends(text.trim_start_matches('\u{feff}'));
    matches!(front_matter::split(&text), (Some(_), body) if !body.trim().is_empty())
}

fn slashed(file: &Path, under: &Path) -> String {
    let parts: Vec<_> = file
        .strip_prefix(under)
        .unwrap_or(file)
        .iter()
        .map(|part| part.to_string_lossy())
        .collect();
    parts.join("/").replace("//", "/")
}
