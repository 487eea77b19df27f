//! Values written into a statement, where there are too many to bind.

use std::fmt::Write;

/// As hexadecimal, it cannot be anything but text.
pub(super) fn text(text: &str) -> String {
    format!("CAST(X'{}' AS CHAR)", hex::encode(text))
}

/// With commas between them.
pub(super) fn numbers(numbers: impl IntoIterator<Item = i64>) -> String {
    let mut list = String::with_capacity(64);
    for number in numbers {
        write!(list, "{}{number}", if list.is_empty() { "" } else { "," }).expect("a string");
    }
    list
}
