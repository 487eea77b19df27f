//! The sanitiser, and the only type that templates print unescaped.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use ammonia::Builder;
use regex::{Captures, Regex};
use url::Url;

use super::{embed, image};

/// Stored with all HTML. Raise it when the renderer or the sanitiser changes what it makes of a text,
/// and servers will render every article and comment again.
pub const RENDERER_VERSION: i32 = 1;

/// Ids that the page around an article uses, and that its text therefore may not.
pub const RESERVED_IDS: [&str; 9] = [
    "content",
    "hot",
    "trending",
    "results",
    "comments",
    "reactions",
    "respond",
    "preview",
    "editor",
];

const MATHML: &str = "math merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts \
    mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover";
const MATHML_ATTRIBUTES: &str = "accent accentunder columnspan depth display displaystyle form \
    height largeop linethickness lspace mathcolor mathvariant maxsize minsize movablelimits rowspan \
    rspace scriptlevel stretchy symmetric voffset width";

/// A tag as the renderer and the sanitiser write it, with its name.
static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"</?(\w+)(?:[^>"]|"[^"]*")*>"#).expect("a valid pattern"));

/// HTML that can do a reader no harm.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Html(String);

impl Html {
    /// Keeps what an article may have.
    pub fn sanitise(raw: &str) -> Self {
        static RULES: LazyLock<Builder> = LazyLock::new(article_rules);
        Self(RULES.clean(raw).to_string())
    }

    /// Keeps the little that a comment may have.
    pub fn sanitise_comment(raw: &str) -> Self {
        static RULES: LazyLock<Builder> = LazyLock::new(|| {
            let mut rules = Builder::empty();
            rules
                .add_tags("a b blockquote br code del em i li ol p pre strong ul".split(' '))
                .url_schemes(["http", "https", "mailto"].into())
                .link_rel(Some("nofollow ugc noopener"))
                .set_tag_attribute_value("pre", "tabindex", "0");
            rules
        });
        Self(RULES.clean(raw).to_string())
    }

    /// For `db` alone, to read back what the sanitiser made.
    pub fn stored(html: String) -> Self {
        Self(html)
    }

    /// The same, fit to be read away from the page at `base`, as in a feed: addresses are absolute, and
    /// an uploaded image is its copy for sharing.
    pub fn for_elsewhere(&self, base: &Url) -> Self {
        static ATTRIBUTE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#" ([\w-]+)="([^"]*)""#).expect("a valid pattern"));
        let absolute = |attribute: &Captures| match attribute.extract() {
            (_, ["srcset" | "sizes", _]) => String::new(),
            (_, [name @ ("href" | "src" | "poster" | "cite"), value])
                if Url::parse(value).is_err() =>
            {
                let address = if name == "src" { &image::for_sharing(value) } else { value };
                // The value is escaped already, and joining adds no quote that could end it.
                base.join(address).map_or(String::new(), |url| format!(" {name}=\"{url}\""))
            }
            (whole, _) => whole.to_owned(),
        };
        let in_tag = |tag: &Captures| ATTRIBUTE.replace_all(&tag[0], absolute).into_owned();
        Self(TAG.replace_all(&self.0, in_tag).into_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn text(&self) -> String {
        text_of(&self.0)
    }
}

impl fmt::Display for Html {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The words of HTML that was written by the renderer or the sanitiser, on one line.
pub fn text_of(html: &str) -> String {
    const PARTS_WORDS: [&str; 12] =
        ["br", "p", "div", "li", "td", "th", "dt", "dd", "h2", "h3", "figcaption", "summary"];
    let text = TAG.replace_all(
        html,
        |tag: &Captures| {
            if PARTS_WORDS.contains(&&tag[1]) { " " } else { "" }
        },
    );
    let entities =
        [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&nbsp;", " "), ("&amp;", "&")];
    let text = entities.iter().fold(text.into_owned(), |text, (from, to)| text.replace(from, to));
    super::line::tidy(&text)
}

fn article_rules() -> Builder<'static> {
    let mut rules = Builder::default();
    rules
        .add_tags("address audio iframe input picture section source tfoot video".split(' '))
        .add_generic_attributes(["id", "class", "dir"])
        .add_tag_attributes("a", ["name", "aria-label", "aria-hidden"])
        .add_tag_attribute_values("a", "tabindex", ["-1"])
        .add_tag_attributes("img", ["srcset", "sizes"])
        .add_tag_attributes("details", ["open"])
        .add_tag_attributes("ol", ["reversed", "type"])
        .add_tag_attributes("time", ["datetime"])
        .add_tag_attributes("iframe", ["src", "title"])
        .add_tag_attributes("input", ["checked", "aria-label"])
        .add_tag_attributes("source", ["src", "srcset", "type", "media"])
        .add_tag_attributes("audio", ["src", "loop"])
        .add_tag_attributes("video", ["src", "poster", "loop", "muted", "width", "height"])
        .link_rel(None)
        .attribute_filter(vet);
    for tag in ["p", "div", "h1", "h2", "h3", "h4"] {
        rules.add_tag_attributes(tag, ["align"]);
    }
    for tag in MATHML.split(' ') {
        rules.add_tags([tag]).add_tag_attributes(tag, MATHML_ATTRIBUTES.split(' '));
    }
    let always = [
        ("input", "type", "checkbox"),
        ("input", "disabled", ""),
        ("img", "loading", "lazy"),
        ("audio", "controls", ""),
        ("video", "controls", ""),
        ("iframe", "loading", "lazy"),
        ("iframe", "allowfullscreen", ""),
        // These can scroll sideways, which the keyboard must be able to do too.
        ("pre", "tabindex", "0"),
        ("table", "tabindex", "0"),
    ];
    for (tag, attribute, value) in always {
        rules.set_tag_attribute_value(tag, attribute, value);
    }
    rules
}

/// Keeps an author's markup from borrowing the page's own ids and classes, or framing any site.
fn vet<'a>(tag: &str, attribute: &str, value: &'a str) -> Option<Cow<'a, str>> {
    const CLASSES: [&str; 8] = [
        "language-",
        "footnote",
        "hl-",
        "math-",
        "markdown-alert",
        "anchor",
        "outline-",
        "gallery",
    ];
    match (tag, attribute) {
        (_, "id" | "name") if RESERVED_IDS.contains(&value) => None,
        (_, "class") => {
            let ours = |class: &&str| CLASSES.iter().any(|start| class.starts_with(start));
            let kept: Vec<_> = value.split_whitespace().filter(ours).collect();
            (!kept.is_empty()).then(|| kept.join(" ").into())
        }
        ("iframe", "src") => embed::player(value).map(Cow::Owned),
        _ => Some(value.into()),
    }
}
