//! What the renderer makes of Markdown, beyond the specifications.

use hotpress::formats::markdown;
use rand::prelude::*;
use scraper::{Html, Selector};

pub fn html(source: &str) -> String {
    markdown::article(source).unwrap().rendering.html.to_string()
}

pub fn texts(source: &str, selector: &str) -> Vec<String> {
    let selector = Selector::parse(selector).unwrap();
    Html::parse_fragment(&html(source))
        .select(&selector)
        .map(|element| element.text().collect())
        .collect()
}

#[test]
fn emphasis_works_beside_chinese_punctuation() {
    assert_eq!(html("**提示：**先备份"), "<p><strong>提示：</strong>先备份</p>\n");
}

#[test]
fn footnotes_link_both_ways() {
    let source = "Claim[^1]\n\n[^1]: Source";
    assert_eq!(texts(source, "a#fnref-1[href='#fn-1']"), ["1"]);
    assert_eq!(texts(source, "li#fn-1 a[href='#fnref-1']").len(), 1);
}

#[test]
fn code_is_highlighted_and_keeps_its_text() {
    let source = "```rust\nfn main() { \"<b>\"; } // 注释\n```";
    assert_eq!(texts(source, ".hl-k, .hl-s, .hl-c"), ["fn", "\"<b>\"", "// 注释\n"]);
    assert_eq!(texts(source, "pre"), ["fn main() { \"<b>\"; } // 注释\n"]);
    assert_eq!(texts("```unheard-of\n<b>\n```", "pre"), ["<b>\n"]);
}

#[test]
fn tex_becomes_mathml_and_prices_stay_text() {
    assert_eq!(
        texts("$a^2$ and\n\n$$\n\\frac{1}{x}\n$$", "msup, [display=block] mfrac"),
        ["a2", "1x"]
    );
    for prose in
        ["$5 and $10", "US$5, or US$6", "$HOME/$USER", "售价$5，原价$十", "$\\unheard{of}$"]
    {
        assert_eq!(html(prose), format!("<p>{prose}</p>\n"));
    }
}

#[test]
fn markup_nested_without_end_is_refused_or_shown_flat() {
    let unclosed: String = (0..2000).map(|n| format!("<p><b id={n}>x")).collect();
    for source in [
        format!("${} x$", "\\sqrt".repeat(1900)),
        "*a ".repeat(50_000) + &"a* ".repeat(50_000),
        unclosed,
    ] {
        assert!(
            markdown::article(&source).is_err_and(|refusal| refusal.to_string().contains("nested")),
            "{}",
            &source[..20]
        );
    }
    assert_eq!(texts(&format!("${}x{}$", "{".repeat(4900), "}".repeat(4900)), "p").len(), 1);
    let quotes = ">".repeat(9990) + "x";
    assert_eq!(
        [markdown::comment(&quotes).text(), markdown::comment("[x]: y").text()],
        [quotes, "[x]: y".into()]
    );
}

#[test]
fn headings_get_ids_of_their_own_and_an_outline() {
    let rendering =
        markdown::article("## What's *new*?\n### 安装 & 配置\n## Comments\n## Comments\n#### Deep")
            .unwrap()
            .rendering;
    let ids = ["whats-new", "安装--配置", "comments-1", "comments-2"];
    assert!(
        ids.iter().all(|id| rendering.html.as_str().contains(&format!(" id=\"{id}\""))),
        "{}",
        rendering.html
    );
    assert!(ids.iter().all(|id| rendering.outline.as_str().contains(&format!("\"#{id}\""))));
    assert_eq!(rendering.outline.text(), "What's new? 安装 & 配置 Comments Comments");
}

#[test]
fn reading_time_is_right_for_chinese_and_english() {
    let minutes = |text: String| markdown::article(&text).unwrap().minutes;
    assert_eq!(
        [minutes("字".repeat(4000)), minutes("word ".repeat(2300)), minutes("Hi".into())],
        [10, 10, 1]
    );
}

#[test]
fn a_summary_is_the_opening_prose() {
    let summary = |text: &str| markdown::article(text).unwrap().summary;
    assert_eq!(
        summary("# Title\n\nOne *two*[^1] &amp;\n\n```\n<!--more-->\n```\nthree\n\n[^1]: x"),
        "One two & three x ↩"
    );
    assert_eq!(summary(&"字".repeat(500)), "字".repeat(110) + "…");
    assert!(summary(&"lengthy ".repeat(100)).ends_with(" lengthy…"));
}

#[test]
fn images_from_anywhere_and_players_from_a_short_list_survive() {
    assert_eq!(
        texts("![x](https://example.org/a.png)", "img[src='https://example.org/a.png']").len(),
        1
    );
    let players = [
        ("https://vimeo.com/42/ab12#t=1m", "https://player.vimeo.com/video/42?h=ab12#t=1m"),
        ("https://youtu.be/abc?t=90", "https://www.youtube-nocookie.com/embed/abc?start=90"),
        (
            "https://m.youtube.com/watch?t=1m30s&v=abc",
            "https://www.youtube-nocookie.com/embed/abc?start=90",
        ),
        (
            "https://www.bilibili.com/video/BV1x/?p=7&t=5.5",
            "https://player.bilibili.com/player.html?bvid=BV1x&p=7&t=5&autoplay=0",
        ),
        ("https://youtu.be/abc_D-1", "https://www.youtube-nocookie.com/embed/abc_D-1"),
        (
            "<iframe width=1 src='https://player.vimeo.com/video/42'></iframe>",
            "https://player.vimeo.com/video/42",
        ),
        (
            "<iframe src=\"//player.bilibili.com/player.html?bvid=BV1x&p=2\"></iframe>",
            "https://player.bilibili.com/player.html?bvid=BV1x&p=2",
        ),
    ];
    for (source, player) in players {
        assert_eq!(texts(source, &format!("iframe[src='{player}']")).len(), 1, "{}", html(source));
    }
    assert_eq!(
        texts("<iframe src=\"https://youtube.com.example.org/embed/x\"></iframe>", "a, iframe"),
        ["https://youtube.com.example.org/embed/x"]
    );
}

#[test]
fn no_mix_of_markup_gets_a_script_or_a_style_through() {
    let pieces = [
        "<script>",
        "</script>",
        "<style>",
        "<img src=x onerror=a()>",
        "<a href=\"javascript:a()\">",
        "[x](javascript:a())",
        "[x](JaVa\tScript:a())",
        "<svg onload=a()>",
        "<math>",
        "<mtext>",
        "<mglyph>",
        "<table>",
        "</math>",
        "<iframe srcdoc=x src=",
        "//example.org>",
        "<h2 id=\"",
        "<h2 onclick=a()>",
        "</h2>",
        "\"",
        "'",
        "<!--",
        "-->",
        "$",
        "$$",
        "\\text{<script>}",
        "`",
        "```js\n",
        "\n\n",
        "# ",
        "<form action=x>",
        "<input type=password>",
        "<p style=x id=comments class=masthead>",
        "<noscript>",
        "<textarea>",
        "<object data=x>",
        "<base href=x>",
        "![",
        "](",
        ")",
        "<a href=data:text/html,x>",
        "\0",
        " ",
    ];
    let random = &mut StdRng::seed_from_u64(11);
    let everything = Selector::parse("*").unwrap();
    for _ in 0..1500 {
        let source: String =
            (0..random.random_range(1..14)).map(|_| *pieces.choose(random).unwrap()).collect();
        let article = markdown::article(&source).unwrap().rendering;
        for output in [article.html, article.outline, markdown::comment(&source)] {
            for element in Html::parse_fragment(output.as_str())
                .select(&everything)
                .map(|element| element.value())
            {
                assert!(
                    !["script", "style", "svg", "form", "object", "base", "textarea"]
                        .contains(&element.name()),
                    "{source:?}"
                );
                for (name, value) in element.attrs() {
                    let runs = ["href", "src"].contains(&name)
                        && url::Url::parse(value)
                            .is_ok_and(|url| ["javascript", "data"].contains(&url.scheme()));
                    let intrudes = ["comments", "masthead", "password"].contains(&value)
                        || (element.name(), name) == ("iframe", "src");
                    assert!(
                        !name.starts_with("on")
                            && !["style", "srcdoc"].contains(&name)
                            && !runs
                            && !intrudes,
                        "{source:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_tag_that_is_only_mentioned_does_not_swallow_the_rest() {
    for tag in
        ["title", "script", "STYLE", "textarea", "iframe", "template", "noscript", "plaintext"]
    {
        assert_eq!(
            texts(&format!("Put <{tag}> here.\n\nThen more."), "p"),
            [&format!("Put <{tag}> here."), "Then more."]
        );
    }
    assert_eq!(texts("<script>a()</script>\n\nOnly this.", "html"), ["\nOnly this.\n"]);
}

#[test]
fn a_bare_address_ends_at_chinese_punctuation() {
    let link = r#"<a href="https://example.org/%E7%83%AD">https://example.org/热</a>"#;
    assert_eq!(
        html("见 https://example.org/热，然后再说"),
        format!("<p>见 {link}，然后再说</p>\n")
    );
    let mixed = "https://a.example，https://b.example。**粗** <https://c.example/（果）> `https://d.example，`";
    assert_eq!(
        texts(mixed, "a, strong, code"),
        [
            "https://a.example",
            "https://b.example",
            "粗",
            "https://c.example/（果）",
            "https://d.example，"
        ]
    );
}
