//! A recipe as the end of a web address: what an export carries, packed with zlib, in Base64.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use percent_encoding::percent_decode_str;

use super::Recipe;
use super::export_options::ExportOptions;
use crate::base::error::{Error, Result};
use crate::base::files::Store;
use crate::base::limits::LONGEST_LINK;

/// No browser sends what follows a `#` to the server.
const MARK: &str = "#recipe=";
/// The most bytes of a recipe in a link, before it is packed.
const LARGEST_TEXT: usize = 2 << 20;

/// Where the site is published, if the build was told.
#[cfg(feature = "viewer")]
pub(crate) const SITE: Option<&str> = option_env!("UNDERCROFT_SITE");
/// Or else where it is served for a try.
#[cfg(any(test, feature = "viewer"))]
pub(crate) const LOCAL_SITE: &str = "http://localhost:8000/";

/// Whether something that a user gave is meant as a link, and not as a path.
pub(crate) fn is_link(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    text.contains(MARK) || ["http://", "https://"].iter().any(|scheme| text.trim_start().starts_with(scheme))
}

/// What follows the mark, without what mail and chat programs put into an address or after it.
fn payload(link: &str) -> Option<String> {
    let link = percent_decode_str(link).decode_utf8_lossy();
    let start = link.to_ascii_lowercase().find(MARK)? + MARK.len();
    let letters = link[start..].chars().filter(|letter| !letter.is_whitespace());
    Some(letters.take_while(|&letter| letter.is_ascii_alphanumeric() || "-_".contains(letter)).collect())
}

impl Recipe {
    /// The address at which the viewer on `site` opens this dungeon. Like an export, it holds no path and no comment.
    ///
    /// ```
    /// # use undercroft::Recipe;
    /// let recipe = Recipe::preset("tomb")?;
    /// assert_eq!(Recipe::from_link(&recipe.to_link("https://example.org/undercroft/")?)?, recipe);
    /// # Ok::<(), undercroft::Error>(())
    /// ```
    pub fn to_link(&self, site: &str) -> Result<String> {
        let text = self.embedded(&ExportOptions::default()).text().filter(|text| text.len() <= LARGEST_TEXT);
        let packed = text.map(|text| BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), 9)));
        packed.map(|packed| format!("{site}{MARK}{packed}")).filter(|link| link.len() <= LONGEST_LINK).ok_or_else(|| {
            Error::input(format_args!(
                "this dungeon, with its edits and the files that it uses, is too large for a link of {LONGEST_LINK} \
                 characters; save it, and pass on the file"
            ))
        })
    }

    /// Opens what [`Self::to_link`] gave, on any site. It reads nothing from the network or the disk.
    pub fn from_link(link: &str) -> Result<Self> {
        let packed = payload(link).ok_or_else(|| {
            Error::input(format_args!("the link holds no dungeon, which would stand after {MARK}"))
        })?;
        let text = BASE64_URL_SAFE_NO_PAD
            .decode(packed)
            .ok()
            .and_then(|packed| decompress_to_vec_zlib_with_limit(&packed, LARGEST_TEXT).ok())
            .ok_or_else(|| {
                Error::input("the link is damaged or was cut short; ask for it again, or for the file")
            })?;
        let (store, name) = Store::given([("the link", text)])?;
        // A stranger is not to choose where files are written.
        Ok(Self { export: Default::default(), ..Self::read_file(&store, &name)?.0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link_of(text: &str) -> String {
        format!("{MARK}{}", BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), 9)))
    }

    #[test]
    fn a_link_gives_its_dungeon_with_its_edits_as_people_pass_it_on() {
        let text = "layout = 'rooms'\ntitle = 'Склеп'\n[[edit]]\ndo = 'name'\ntarget = 'room_002'\ntext = 'Vault & #1'\n";
        let recipe = Recipe::from_toml(text).unwrap();
        let link = recipe.to_link(LOCAL_SITE).unwrap();
        assert!(recipe.edits.len() == 1 && link.len() < 2000, "{}", link.len());
        let wrapped = format!("{}\r\n {}", &link[..70], &link[70..]);
        for passed in
            [link.clone(), format!(" <{link}>."), format!("({link})"), link.replace('=', "%3D"), wrapped]
        {
            assert_eq!(Recipe::from_link(&passed).as_ref(), Ok(&recipe), "{passed}");
        }
    }

    #[test]
    fn no_damaged_link_opens_another_dungeon() {
        let link = Recipe::default().to_link("").unwrap();
        for at in MARK.len()..link.len() {
            let changed = format!(
                "{}{}{}",
                &link[..at],
                if &link[at..=at] == "A" { 'w' } else { 'A' },
                &link[at + 1..]
            );
            assert!(Recipe::from_link(&link[..at]).unwrap_err().to_string().contains("cut short"));
            assert!(Recipe::from_link(&changed).ok().is_none_or(|opened| opened == Recipe::default()));
        }
        assert!(Recipe::from_link(LOCAL_SITE).unwrap_err().to_string().contains("holds no dungeon"));
    }

    #[test]
    fn a_link_neither_tells_nor_reads_nor_names_a_file_on_the_disk() {
        let folder = tempfile::tempdir().unwrap();
        let map = folder.path().join("cell.txt");
        std::fs::write(&map, "#####\n#.@.#\n#...#\n#####\n").unwrap();
        let opened = Recipe::from_link(&Recipe::load(&map).unwrap().to_link("").unwrap()).unwrap();
        assert!(
            opened.to_toml().contains("cell.txt")
                && !opened.to_toml().contains(&*folder.path().to_string_lossy())
        );
        assert!(Recipe::from_link(&link_of(&format!("[map]\nfile = '{}'", map.display()))).is_err());
        assert_eq!(Recipe::from_link(&link_of("[export]\npath = 'a.glb'")).unwrap().export.path, None);
    }

    #[test]
    fn a_recipe_that_is_too_large_gets_no_link() {
        let noise = String::from_iter(
            (0..5000).map(|index| format!("{:x}", crate::base::digest::digest(index.to_string()))),
        );
        let refusal = Recipe::default().set_seed(noise).to_link(LOCAL_SITE).unwrap_err();
        assert!(refusal.to_string().contains("too large for a link"));
    }
}
