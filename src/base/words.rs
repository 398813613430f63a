//! Shapes words for people to read.

/// The text with a capital first letter.
pub(crate) fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The text with a capital for each word but the least.
pub(crate) fn titled(text: &str) -> String {
    let titled = |word: &str| if ["of", "the"].contains(&word) { word.to_owned() } else { capital(word) };
    Vec::from_iter(text.split(' ').map(titled)).join(" ")
}

/// The words of a text, in lower case.
pub(crate) fn words_of(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// The text without control characters, and on one line unless it `has_lines`. It is nothing if it is blank.
pub(crate) fn legible(text: &str, has_lines: bool) -> Option<String> {
    let line =
        |line: &str| Vec::from_iter(line.split(char::is_control).filter(|part| !part.is_empty())).join(" ");
    let whole = Vec::from_iter(text.lines().map(line)).join(if has_lines { "\n" } else { " " });
    Some(whole.trim().to_owned()).filter(|whole| !whole.is_empty())
}
