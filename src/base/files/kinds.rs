//! Names what a file is, for the message when it was given as something else.

pub(crate) const RECIPE: &str = "a recipe; give it as the file to open";
pub(crate) const THEME: &str = "a theme; set look.theme_file to its path";
const SHAPES: &str = "a file of room shapes; set vaults.shapes to its folder";

/// How files that are not text start.
const SIGNATURES: [(&[u8], &str); 9] = [
    (b"\x89PNG", "a PNG image"),
    (b"\xFF\xD8\xFF", "a JPEG image"),
    (b"GIF87a", "a GIF image"),
    (b"GIF89a", "a GIF image"),
    (b"RIFF", "a WebP image or a recording"),
    (b"%PDF-", "a PDF document"),
    (b"PK\x03\x04", "a ZIP archive, such as a spreadsheet"),
    (b"\x1F\x8B", "a gzip archive"),
    (b"glTF\x02\0", "a .glb"),
];

pub(super) fn of_bytes(bytes: &[u8]) -> Option<&'static str> {
    SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)).map(|&(_, kind)| kind)
}

/// It goes by the first line that tells.
pub(crate) fn of_text(text: &str) -> Option<&'static str> {
    let start: String = text.trim_start().chars().take(200).collect::<String>().to_lowercase();
    let in_list = start.strip_prefix('[').map(str::trim_start);
    if start.starts_with('{')
        || in_list.is_some_and(|rest| {
            rest.starts_with(|first: char| "[{".contains(first))
                && !rest[1..].starts_with(char::is_alphabetic)
        })
    {
        return Some("JSON of another kind");
    }
    if start.starts_with("```") {
        return Some("Markdown; remove the lines that start with ```");
    }
    if start.starts_with("//") || start.starts_with("/*") {
        return Some("text under a comment of a kind that neither JSON nor TOML allows; remove it");
    }
    if start.starts_with("<!doctype html") || start.starts_with("<html") {
        return Some("a web page");
    }
    if start.starts_with("<svg") || start.starts_with("<?xml") {
        return Some("an SVG picture or other XML");
    }
    text.lines().find_map(|line| {
        let end = line.find(['=', ':', ']'])?;
        match line[..=end].replace([' ', '\t'], "").to_lowercase().as_str() {
            "format=" | "layout=" | "seed=" => Some(RECIPE),
            "[architecture]" | "[wall]" | "clutter=" | "based_on=" | "model=" => Some(THEME),
            "name:" | "weight:" | "size:" => Some(SHAPES),
            _ => None,
        }
    })
}
