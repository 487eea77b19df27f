//! The renderer against the CommonMark and GFM specifications. `docs/writing.md` has the differences.

use hotpress::domain::html::Html;
use hotpress::formats::markdown;
use regex::Regex;
use scraper::Node;

use crate::harness::sample;

const STRAY: &str = "a tag that is unknown or never closed shows as text";
const PLACEHOLDER: &str = "`<host:port>` is no link";

/// Examples that differ in more than what the sanitiser removes and the renderer adds.
const COMMONMARK: &[(&str, &[u64])] = &[
    (STRAY, &[150, 151, 155, 156, 157, 158, 163, 165, 173, 174, 175, 180, 181, 182, 184, 187, 201]),
    (
        STRAY,
        &[
            344, 476, 477, 491, 494, 524, 536, 613, 614, 615, 617, 623, 627, 628, 629, 630, 631,
            642, 643,
        ],
    ),
    (PLACEHOLDER, &[598, 601]),
    ("bare addresses become links, as in GFM", &[602, 608, 611, 612]),
];
const GFM: &[(&str, &[u64])] = &[
    (STRAY, &[120, 121, 125, 126, 127, 128, 133, 135, 142, 143, 144, 149, 150, 151, 153, 156, 170]),
    (STRAY, &[354, 485, 486, 500, 503, 532, 544, 632, 633, 634, 636, 642, 647, 648, 649, 650, 651]),
    (STRAY, &[653, 663, 664]),
    (PLACEHOLDER, &[606, 609]),
    (
        "bare addresses become links in the examples that precede that extension too",
        &[610, 616, 619, 620],
    ),
    ("HTML comments are those of CommonMark 0.31", &[645, 646]),
];

/// The document's tree, without heading anchors, highlighting and the labels of tick boxes.
fn tree(html: &Html) -> String {
    let added = Regex::new(
        r#"<a [^>]*class="anchor"[^>]*></a>| aria-label="✓"|<span class="hl-.">([^<]*)</span>"#,
    );
    let html = added.unwrap().replace_all(html.as_str(), "$1").into_owned();
    let html = Regex::new(r#"(<h\d) id="[^"]*""#).unwrap().replace_all(&html, "$1").into_owned();
    let fragment = scraper::Html::parse_fragment(&html);
    let describe = |node: ego_tree::NodeRef<Node>| match node.value() {
        Node::Element(element) => {
            let mut attributes: Vec<_> = element.attrs().collect();
            attributes.sort();
            format!("<{} {} {attributes:?}>", node.ancestors().count(), element.name())
        }
        Node::Text(text)
            if node
                .ancestors()
                .any(|above| above.value().as_element().is_some_and(|e| e.name() == "pre")) =>
        {
            text.to_string()
        }
        Node::Text(text) => text.trim_matches('\n').to_owned(),
        _ => String::new(),
    };
    fragment.tree.root().descendants().map(describe).collect()
}

#[test]
fn every_example_renders_as_specified_or_differs_on_purpose() {
    for (spec, differences) in [("commonmark-0.31.2", COMMONMARK), ("gfm-0.29", GFM)] {
        let Some(path) = sample(&format!("spec/{spec}/examples.json")) else { return };
        let examples: Vec<serde_json::Value> =
            serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let mut differing = Vec::new();
        for example in &examples {
            let (number, source) =
                (example["example"].as_u64().unwrap(), example["markdown"].as_str().unwrap());
            let ours = markdown::article(source).unwrap().rendering.html;
            let specified = Html::sanitise(example["html"].as_str().unwrap());
            if tree(&ours) != tree(&specified) {
                println!(
                    "{spec} {number}: {source:?}\n  ours {:?}\n  spec {:?}",
                    ours.as_str(),
                    specified.as_str()
                );
                differing.push(number);
            }
        }
        let mut expected: Vec<_> =
            differences.iter().flat_map(|(_, numbers)| numbers.iter().copied()).collect();
        expected.sort_unstable();
        assert_eq!(differing, expected, "{spec}");
    }
}
