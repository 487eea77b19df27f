//! HTML to Markdown that renders the same. What Markdown cannot say stays HTML.

mod inline;
mod kept;
#[cfg(test)]
mod tests;

use ego_tree::NodeRef;
use scraper::node::Element;
use scraper::{Html, Node, Selector};

use self::inline::{inline, inlines};
use self::kept::{alignment, has, is_gallery, raw};
use super::code;
use crate::domain::arrival::Arrival;
use crate::domain::embed;
use crate::domain::refusal::Refusal;
use crate::formats::markdown::{check_html, check_nesting};
use crate::formats::pattern;

type Dom<'a> = NodeRef<'a, Node>;

/// They only group what is in them.
const WRAPPERS: [&str; 8] =
    ["div", "section", "article", "main", "header", "footer", "aside", "nav"];
const KEPT_BLOCKS: [&str; 14] = [
    "table",
    "figure",
    "figcaption",
    "dl",
    "details",
    "address",
    "center",
    "iframe",
    "form",
    "script",
    "style",
    "fieldset",
    "li",
    "p",
];
/// Converts a post's body, noting what the sanitiser will not show.
pub fn to_body(html: &str, arrival: &mut Arrival) {
    if let Err(refusal) = check_html(html).and_then(|()| check_nesting(html)) {
        arrival.notes.push(refusal);
        arrival.body = code::fenced("html", html);
        return;
    }
    let fragment = Html::parse_fragment(html);
    let lost =
        Selector::parse("script, form, object, embed, canvas, iframe").expect("a valid selector");
    for element in fragment
        .select(&lost)
        .filter(|element| element.attr("src").and_then(embed::player).is_none())
    {
        arrival.notes.push(Refusal::new(|t| t.import_not_shown).with(element.value().name()));
    }
    arrival.body = blocks(*fragment.root_element()).join("\n\n") + "\n";
}

/// A comment shows no HTML, so there the tags that Markdown cannot say are dropped.
pub fn to_comment(html: &str) -> String {
    if check_nesting(html).is_err() {
        return html.to_owned();
    }
    // Or the words of neighbouring headings and cells would run together.
    let html =
        &pattern!(r"(?i)</?(?:h[1-6]|div|tr|td|th|dt|dd|address)\b[^>]*>").replace_all(html, "<p>");
    let markdown = blocks(
        *Html::parse_fragment(crate::domain::html::Html::sanitise_comment(html).as_str())
            .root_element(),
    );
    pattern!(r"</?(?:strong|em|del|a)>")
        .replace_all(&markdown.join("\n\n"), "")
        .replace("<br>", "\n")
}

/// The text of a title or a name, which other blogs keep as HTML.
pub fn to_text(html: &str) -> String {
    // An unknown tag is more likely `Vec<String>` than markup.
    let markup = pattern!(
        r"(?i)</?(?:a|b|i|u|s|p|em|strong|span|sup|sub|code|br|del|small|font|div)(?:\s[^>]*|/)?>"
    );
    let text = markup.replace_all(html, "").replace('<', "&lt;");
    Html::parse_fragment(&text).root_element().text().collect()
}

fn blocks(parent: Dom) -> Vec<String> {
    let (mut blocks, mut run) = (Vec::new(), String::new());
    for child in parent.children() {
        match block(child) {
            Some(more) => {
                blocks.extend([paragraph(&std::mem::take(&mut run))].into_iter().chain(more))
            }
            None => inline(child, &mut run),
        }
    }
    blocks.push(paragraph(&run));
    blocks.retain(|block| !block.is_empty());
    blocks
}

/// `None` for what belongs in a paragraph.
fn block(node: Dom) -> Option<Vec<String>> {
    if let Node::Comment(comment) = node.value() {
        return (comment.split_whitespace().next() == Some("more"))
            .then(|| vec!["<!--more-->".into()]);
    }
    let element = node.value().as_element()?;
    let markdown = match element.name() {
        "p" if alignment(element).is_none() => return Some(blocks(node)),
        name if WRAPPERS.contains(&name) => return Some(blocks(node)),
        "figure" if !has(node, "figcaption") && !is_gallery(element) => return Some(blocks(node)),
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => heading(node, element),
        "ul" | "ol" => list(node, element),
        "blockquote" => indent(&blocks(node).join("\n\n"), "> ", "> "),
        "pre" => preformatted(node),
        "hr" => "***".into(),
        name if KEPT_BLOCKS.contains(&name) => raw(node),
        // A link around a whole card.
        _ if ["div", "p", "figure", "table", "pre", "ul", "ol", "h2", "h3"]
            .iter()
            .any(|name| has(node, name)) =>
        {
            format!("<div>{}</div>", raw(node))
        }
        _ => return None,
    };
    Some(vec![markdown])
}

fn heading(node: Dom, element: &Element) -> String {
    let text = inlines(node).replace("<br>\n", "<br>");
    let plain: String =
        node.descendants().filter_map(|node| node.value().as_text().map(|text| &**text)).collect();
    // Links to it must keep working.
    if element.id().is_some_and(|id| id != crate::formats::markdown::heading_id(plain.trim())) {
        return raw(node);
    }
    let marks = "#".repeat(usize::from(element.name().as_bytes()[1] - b'0'));
    if text.trim().is_empty() {
        String::new()
    } else {
        format!("{marks} {}", pattern!("#$").replace(text.trim(), r"\#"))
    }
}

fn list(node: Dom, element: &Element) -> String {
    let items: Vec<_> = node.children().filter(|child| child.value().is_element()).collect();
    let is_odd = |item: &Dom| {
        item.value().as_element().is_some_and(|item| item.name() != "li" || item.id().is_some())
    };
    let has_loose_text = node
        .children()
        .any(|child| child.value().as_text().is_some_and(|text| !text.trim().is_empty()));
    if items.iter().any(is_odd) || has_loose_text || element.attr("reversed").is_some() {
        return raw(node);
    }
    let start: usize = element.attr("start").and_then(|start| start.parse().ok()).unwrap_or(1);
    // Two lists in a row would run together if they had the same mark.
    let before = node.prev_siblings().filter_map(|other| other.value().as_element()).take(100);
    let alternate = before.take_while(|other| other.name() == element.name()).count() % 2;
    let item = |(at, item): (usize, &Dom)| {
        let mark = if element.name() == "ol" {
            format!("{}{} ", start + at, [".", ")"][alternate])
        } else {
            ["- ", "+ "][alternate].into()
        };
        let text = blocks(*item).join("\n\n");
        indent(
            &text.replacen("\n\n- ", "\n- ", usize::from(!text.contains(['<', '`']))),
            &mark,
            &" ".repeat(mark.len()),
        )
    };
    items.iter().enumerate().map(item).collect::<Vec<_>>().join("\n")
}

fn preformatted(node: Dom) -> String {
    let named = |node: Dom| {
        let element = node.value().as_element()?;
        let in_class = pattern!(r"(?:language-|lang-|lang:|brush:\s*)([\w+#-]+)")
            .captures(element.attr("class").unwrap_or_default());
        in_class.map(|found| found[1].to_owned()).or([
            "lang",
            "data-lang",
            "data-enlighter-language",
        ]
        .iter()
        .find_map(|name| element.attr(name))
        .map(String::from))
    };
    let text = node.descendants().map(|node| match node.value() {
        Node::Text(text) => text,
        Node::Element(element) if element.name() == "br" => "\n",
        _ => "",
    });
    code::fenced(&node.descendants().find_map(named).unwrap_or_default(), &text.collect::<String>())
}

fn indent(text: &str, first: &str, rest: &str) -> String {
    let lines = text
        .split('\n')
        .enumerate()
        .map(|(at, line)| format!("{}{line}", if at == 0 { first } else { rest }));
    lines.collect::<Vec<_>>().join("\n")
}

fn paragraph(run: &str) -> String {
    let run = pattern!(r"^(?:\s|<br>)+|(?:\s|<br>)+$").replace_all(run, "");
    let run = pattern!(r" *\n *").replace_all(&run, "\n").replace("<br>\n", "\\\n");
    // What would start a list, a quote or a heading is only text here.
    let run = pattern!(r"(?m)^(\d+)([.)](?: |\\?$))|^([-+>#=])").replace_all(&run, r"$1\$2$3");
    // A line that is one tag would start a block of HTML, in which Markdown means nothing.
    if pattern!(r"^<[^>]*>\n").is_match(&run) {
        run.replacen('\n', " ", 1)
    } else {
        run.into_owned()
    }
}
