//! Other blogs' exports, read as [`Arrival`](crate::domain::arrival::Arrival)s.

mod code;
mod dates;
pub mod generators;
pub mod ghost;
mod html;
mod metered;
pub mod references;
pub mod wordpress;

use crate::formats::{escape, pattern};

/// The arguments of a shortcode or a template tag, by name or by position.
#[derive(Default)]
struct Arguments {
    named: Vec<(String, String)>,
    plain: Vec<String>,
}

impl Arguments {
    fn parse(text: &str) -> Self {
        let argument =
            pattern!(r#"(?:([\w-]+)\s*=\s*)?(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^\s,"]\S*))"#);
        let mut arguments = Self::default();
        for found in argument.captures_iter(text) {
            let value = (2..=5)
                .find_map(|group| found.get(group))
                .map_or("", |value| value.as_str())
                .to_owned();
            match found.get(1) {
                Some(name) => arguments.named.push((name.as_str().to_lowercase(), value)),
                None => arguments.plain.push(value),
            }
        }
        arguments
    }

    /// The first of these that is given; empty if none is.
    fn get(&self, names: &[&str]) -> &str {
        let value = |name: &&str| self.named.iter().find(|named| named.0 == *name);
        names.iter().find_map(value).map_or("", |named| &named.1)
    }

    /// The same, or else the first that has no name.
    fn main(&self, names: &[&str]) -> &str {
        match self.get(names) {
            "" => self.plain.first().map_or("", String::as_str),
            value => value,
        }
    }
}

/// `caption` is HTML already.
fn figure(content: &str, caption: &str) -> String {
    match caption.trim() {
        "" => format!("<figure>{content}</figure>"),
        caption => format!("<figure>{content}<figcaption>{caption}</figcaption></figure>"),
    }
}

fn image(source: &str, alt: &str) -> String {
    format!(r#"<img src="{}" alt="{}">"#, escape(source), escape(alt))
}

fn link(address: &str, text: &str) -> String {
    format!(
        r#"<a href="{}">{}</a>"#,
        escape(address),
        escape(if text.is_empty() { address } else { text })
    )
}

/// `tag` is `audio` or `video`.
fn player(tag: &str, source: &str) -> String {
    format!(r#"<figure><{tag} src="{}" controls></{tag}></figure>"#, escape(source))
}

fn code_block(language: &str, code: &str) -> String {
    format!(r#"<pre><code class="language-{}">{}</code></pre>"#, escape(language), escape(code))
}
