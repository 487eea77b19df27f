//! TeX to MathML, which browsers set without any script or font of ours.

use std::sync::LazyLock;
use std::thread;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use regex::Captures;

use crate::domain::line::is_cjk;
use crate::formats::{escape, pattern};

/// Nobody means a formula longer than this.
const MAX_BYTES: usize = 10_000;
/// The converter recurses, at worst once for each byte. Past a few, it gets a stack to suit.
const STACK_PER_BYTE: usize = 64 << 10;
const FEW_BYTES: usize = 24;

/// `runs_on` says that a capital follows the closing dollar, as in `$HOME/$USER`.
pub fn inline(tex: &str, runs_on: bool) -> String {
    // TeX would take the rest of the line after a bare % for a comment.
    let with_percent = pattern!(r"\\?%").replace_all(tex, r"\%");
    let is_formula = !runs_on && !is_prose(tex);
    let mathml = is_formula.then(|| convert(&with_percent, MathDisplay::Inline)).flatten();
    mathml.unwrap_or_else(|| format!("${}$", escape(tex)))
}

/// Whether the dollars are only those of two prices or variables, as in `$5 or 6$` or `售价$5，原价$x`.
/// A formula has no bare Chinese, and no words side by side.
fn is_prose(tex: &str) -> bool {
    let has_chinese = tex.contains(|c| is_cjk(c) || "，。、".contains(c));
    let has_words =
        pattern!(r"^[\d.,]+\s+[a-zA-Z]{2}|[a-zA-Z]{3}[,.]?\s+[a-zA-Z]{2}").is_match(tex);
    !tex.contains('\\') && (has_chinese || (has_words && !tex.contains(['^', '_', '='])))
}

/// TeX that cannot be converted shows as it was typed.
pub fn block(tex: &str) -> String {
    let rows = environment_for_rows(tex).and_then(|name| {
        convert(&format!("\\begin{{{name}}}{tex}\n\\end{{{name}}}"), MathDisplay::Block)
    });
    rows.or_else(|| convert(tex, MathDisplay::Block))
        .unwrap_or_else(|| format!("<code class=\"math-source\">{}</code>", escape(tex.trim())))
}

/// KaTeX and MathJax start a new row at a `\\` outside any environment, where TeX itself ignores it.
fn environment_for_rows(tex: &str) -> Option<&'static str> {
    let (mut depth, mut has_rows, mut has_columns) = (0, false, false);
    for token in pattern!(r"\\begin\b|\\end\b|\\.|[{}&]").find_iter(tex) {
        match token.as_str() {
            r"\begin" | "{" => depth += 1,
            r"\end" | "}" => depth -= 1,
            r"\\" if depth == 0 => has_rows = true,
            "&" if depth == 0 => has_columns = true,
            _ => {}
        }
    }
    has_rows.then_some(if has_columns { "aligned" } else { "gathered" })
}

fn convert(tex: &str, display: MathDisplay) -> Option<String> {
    static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
        LatexToMathML::new(MathCoreConfig::default()).expect("no macros to parse")
    });
    let convert = || Some(CONVERTER.convert_with_local_state(tex, display).ok()?.mathml);
    let roomy = thread::Builder::new().stack_size((tex.len() + FEW_BYTES) * STACK_PER_BYTE);
    let mathml = match tex.len() {
        ..=FEW_BYTES => convert()?,
        length if length <= MAX_BYTES => {
            thread::scope(|scope| roomy.spawn_scoped(scope, convert).ok()?.join().ok()?)?
        }
        _ => return None,
    };
    Some(pattern!(r#" style="([^"]*)""#).replace_all(&mathml, without_style).into_owned())
}

/// Pages allow no inline styles, so those that matter become classes or attributes.
fn without_style(style: &Captures) -> String {
    if let Some(colour) = pattern!(r"^color: ?(#\w+)").captures(&style[1]) {
        // Black means the text's own colour, which in dark mode is not black.
        return match colour[1].trim_start_matches(['#', '0']) {
            "" => " class=\"math-ink\"".into(),
            _ => format!(" mathcolor=\"{}\"", &colour[1]),
        };
    }
    let classes = [
        ("text-align: right", "math-right"),
        ("text-align: left", "math-left"),
        ("padding-right: 0", "math-close-right"),
        ("padding-left: 0", "math-close-left"),
        ("border-left", "math-rule-left"),
        ("border-right", "math-rule-right"),
        ("width: 50%", "math-margin"),
    ];
    let found = classes.iter().filter(|(declaration, _)| style[1].contains(declaration));
    format!(" class=\"{}\"", found.map(|(_, class)| *class).collect::<Vec<_>>().join(" "))
}
