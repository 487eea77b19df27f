//! What an author typed is shown unless it is really markup.

use hotpress::formats::markdown;
use rand::prelude::*;

use crate::markdown::{html, texts};

const HTML: &str = "a abbr acronym address applet area article aside audio b base basefont bdi bdo \
    bgsound big blink blockquote body button canvas caption center cite code col colgroup data \
    datalist dd del details dfn dialog dir div dl dt em embed fieldset figcaption figure font footer \
    form frame frameset h1 h2 h3 h4 h5 h6 head header hgroup html i iframe image img input ins \
    isindex kbd keygen label legend li link listing main map mark marquee menu menuitem meta meter \
    nav nobr noembed noframes noscript object ol optgroup option output p param picture plaintext pre \
    progress q rb rp rt rtc ruby s samp script search section select selectedcontent slot small \
    source span strike strong style sub summary sup table tbody td template textarea tfoot th thead \
    time title tr track tt u ul var video xmp";
const SVG: &str = "animate animateMotion animateTransform circle clipPath defs desc discard ellipse \
    feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting \
    feDisplacementMap feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR \
    feGaussianBlur feImage feMerge feMergeNode feMorphology feOffset fePointLight feSpecularLighting \
    feSpotLight feTile feTurbulence filter foreignObject g line linearGradient marker mask metadata \
    mpath path pattern polygon polyline radialGradient rect set stop svg switch symbol text textPath \
    tspan use view";
const MATHML: &str = "abs and annotation annotation-xml apply bind ci cn condition degree divide eq \
    exp factorial floor fn gcd int interval lambda limit list ln log maction maligngroup malignmark \
    math matrix max mean menclose merror mfenced mfrac mglyph mi min minus mlabeledtr mlongdiv \
    mmultiscripts mn mo mode mover mpadded mphantom mprescripts mroot mrow ms mscarries mscarry \
    msgroup msline mspace msqrt msrow mstack mstyle msub msubsup msup mtable mtd mtext mtr munder \
    munderover none not or plus power product root semantics share sin sum times union vector xor";

fn shown(source: &str) -> String {
    texts(source, "html").concat().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn angle_brackets_in_prose_show_as_typed() {
    for prose in [
        "Use vector<int> here. This must stay.",
        "Vec<String>, ssh <user>@<host>, List<Object>",
        "Box<S> holds state.",
        "cp <source> <dest>, then git rebase <base>",
        "if a<b and c=d or e>f",
        "<foo>unknown</foo> </div> <?php <!-- never closed",
    ] {
        assert_eq!(texts(prose, "body *, html *"), [prose]);
    }
    assert_eq!(texts("<path>\n*one*\n\n## Two", "p, em, h2"), ["<path>\none", "one", "Two"]);
    assert_eq!(
        texts("<script>\n\n<style>\n\n- *item*", "p, li em"),
        ["<script>", "<style>", "item"]
    );
    assert_eq!(shown("<div>a<b and vector<int></div>"), "a<b and vector<int>");
}

#[test]
fn real_markup_stays_markup() {
    for (source, selector, words) in [
        ("Box<S> and <s>struck</s>", "s", "struck"),
        ("<details>\n\n*Inside*\n\n</details>", "details em", "Inside"),
        ("<div align=\"center\">\n\nNever closed", "div p", "Never closed"),
        ("| a |\n|-|\n| <ul><li>one<li>two</ul> |", "li", "onetwo"),
        ("<math><mi>x</mi></math>", "mi", "x"),
        ("a<br>b</br>c<hr/><img src=x>", "p:has(br + br), hr, img", "abc"),
    ] {
        assert_eq!(texts(source, selector).concat(), words, "{source}");
    }
    let hidden =
        "<svg><path/><text>x</text></svg>\n\n<div>\n<!-- <b>\n\n</div> -->\n</div>\n\nOnly this.";
    assert_eq!(shown(hidden), "Only this.");
}

#[test]
fn a_tilde_inside_a_word_strikes_nothing_out() {
    let range = "3~5公里，每周4~6次";
    assert_eq!(
        [html(range), markdown::comment(range).to_string()],
        [0, 1].map(|_| format!("<p>{range}</p>\n"))
    );
    assert_eq!(
        texts("~~gone~~ and ~gone~, 3~5 **a 4~6**", "del, strong"),
        ["gone", "gone", "a 4~6"]
    );
    assert_eq!(
        texts("<https://a.example/~x/y~z> `a~b`", "a[href$='/~x/y~z'], code"),
        ["https://a.example/~x/y~z", "a~b"]
    );
}

#[test]
fn each_formula_ends_where_it_was_meant_to() {
    for first in
        ["$$\\begin{gathered}\na\n- b\n\\end{gathered}\n$$", "$$\na\n- b$$", "> $$a\n> - b\n> $$"]
    {
        let source =
            format!("{first}\n\nThe *prose* between.\n\n$$\nc\n$$\n\n`$$` and\n\n    $$x\n    $$");
        assert_eq!(
            texts(&source, "math, em, code"),
            ["a−b", "prose", "c", "$$", "$$x\n$$\n"],
            "{first}"
        );
    }
    assert_eq!(texts("$$\n\nNo *formula* at all", "p"), ["$$", "No formula at all"]);
    assert_eq!(texts("$$a \\\\ b$$", "mtr"), ["a", "b"]);
    assert_eq!(texts("$$a &= 1 \\\\ b &= 2$$", "mtr"), ["a=1", "b=2"]);
    assert_eq!(shown("from $5 or 6$, and $50%$ off"), "from $5 or 6$, and 50% off");
}

#[test]
fn a_line_end_between_chinese_characters_leaves_no_gap() {
    assert_eq!(
        shown("这句话\n折成了**两**\n**行**。\n“好”\nand\nmore 한\n글"),
        "这句话折成了两行。“好” and more 한 글"
    );
    let site = crate::harness::Site::new();
    let id = site.admin().writes(&[("title", "x"), ("body", "先做备\r\n份再升级")]);
    site.flush();
    assert_eq!(site.reader().get("/search?q=%E5%A4%87%E4%BB%BD").linked("#results h2 a"), [id]);
}

#[test]
fn a_comment_that_would_come_to_nothing_or_swell_shows_as_typed() {
    let swelling = format!("[a]: https://example.org/{}\n\n{}", "x".repeat(20), "[a]".repeat(3300));
    for body in ["---", "#", &swelling] {
        let html = markdown::comment(body);
        assert!(html.as_str().len() < 11_000);
        assert_eq!(html.text(), body.split_whitespace().collect::<Vec<_>>().join(" "));
    }
}

#[test]
fn every_word_outside_real_markup_is_in_the_page() {
    let names: Vec<_> =
        [HTML, SVG, MATHML].iter().flat_map(|names| names.split_whitespace()).collect();
    let random = &mut StdRng::seed_from_u64(11);
    for round in 0..4 * names.len() {
        let (mut source, mut typed) = (String::new(), Vec::new());
        for number in 0..random.random_range(2..12) {
            let name = if number == 1 {
                names[round % names.len()]
            } else {
                names.choose(random).unwrap()
            };
            let name =
                if random.random_ratio(1, 4) { name.to_uppercase() } else { name.to_owned() };
            // Each is its source, and what a reader must see of it.
            let word = format!("word{number}");
            let as_typed = |text: String| (text.clone(), text);
            let (piece, seen) = match random.random_range(if number == 1 { 0..4 } else { 0..13 }) {
                0 => as_typed(format!("<{name}>")),
                1 => as_typed(format!("{word}<{name}>")),
                2 => as_typed(format!("Map<{name}, {word}>")),
                3 => as_typed(format!("<{name} {word}>")),
                4 => as_typed(format!("{word}<{name}")),
                5 => as_typed(format!("{number}~{number}{word}")),
                6 => as_typed(format!("${number} {word}")),
                7 => as_typed(format!("{word} costs {number}$ and")),
                8 => as_typed(format!("~{number} {word}")),
                9 => (format!("<kbd>{word}</kbd>"), word),
                10 => (format!("`<{name}>`"), format!("<{name}>")),
                11 => (format!("**{word}**"), word),
                _ => as_typed(format!("{word} > 中文")),
            };
            source += &(piece
                + " end"
                + [" ", " ", "\n", "\n\n", "\n\n- ", "\n\n> ", "\n\n# "].choose(random).unwrap());
            typed.push(seen);
            if random.random_ratio(1, 6) {
                source += &format!("\n\n<{name}>\n");
                typed.push(format!("<{name}>"));
            }
        }
        let page = shown(&source);
        let mut rest = page.as_str();
        for piece in typed {
            rest = rest
                .split_once(&piece)
                .unwrap_or_else(|| panic!("{piece:?} of {source:?} is not in {page:?}"))
                .1;
        }
    }
}

#[test]
fn prose_that_looks_like_a_link_a_formula_or_a_script_shows_as_typed() {
    for prose in [
        "std::vector<std::string>, Option<io::Error>, ssh <user@host> -L <host:port>",
        "cd ${HOME}/${USER} then",
        "$(pwd)/$(date)",
        "${A}${B}",
        "PATH=$PATH:$HOME and f($a,$b)",
        "PID is $$ and again $$ here.",
        "Put CSS in <style> and </style> tags.",
        "Add a <script> tag.\n\nMiddle.\n\nClose it with </script> at the end.",
        "用<iframe>嵌入。\n\nMiddle.\n\nClose with </iframe> always.",
        r#"Use <meta charset="utf-8"> and <link rel="icon"> and <input type="text"> here"#,
    ] {
        assert_eq!(shown(prose), prose.replace("\n\n", " "));
    }
    let with_real_script =
        "The <script> tag.\n\nMiddle.\n\n<script src=\"/a.js\"></script>\n\nEnd.";
    assert_eq!(shown(with_real_script), "The <script> tag. Middle. End.");
    assert_eq!(texts("<https://a.org> <ann@a.org> $n$th $a,$其中", "a, math").len(), 4);
}

#[test]
fn dollars_in_different_rows_items_or_headings_are_no_formula() {
    let table = "| a | b |\n|-|-|\n| Ann | $$ |\n| Bob | $ |\n| Cy | $$$ |";
    assert_eq!(texts(table, "td"), ["Ann", "$$", "Bob", "$", "Cy", "$$$"]);
    assert_eq!(texts("- cheap $$\n- dear $$", "li"), ["cheap $$", "dear $$"]);
    assert_eq!(texts("# Price $$\nText $$", "p"), ["Text $$"]);
}
