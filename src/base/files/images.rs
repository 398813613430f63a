//! A user's PNG and JPEG files, without their metadata, and with their pixels as they are coded.

use std::fmt;
use std::io::Cursor;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult};
use img_parts::jpeg::{Jpeg, JpegSegment, markers};
use img_parts::png::{Png, PngChunk};
use img_parts::{Bytes, ImageEXIF};
use serde::{Serialize, Serializer};

use crate::base::digest::digest;
use crate::base::error::{Error, Result};

const MOST_PIXELS: u64 = 8192 * 8192;
/// The chunks that the pixels of a PNG are decoded from.
const PIXEL_CHUNKS: [&[u8; 4]; 5] = [b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"];
/// How a JPEG says what its channels are: each segment's marker and start, and the bytes that say it.
const COLOUR_SEGMENTS: [(u8, &[u8], usize); 2] =
    [(markers::APP0, b"JFIF\0", 12), (markers::APP14, b"Adobe", 12)];

/// The bytes of an image file, without its metadata.
#[derive(Clone)]
pub(crate) struct ImageFile {
    pub digest: u64,
    pub bytes: Arc<Vec<u8>>,
    /// Whether it has been decoded, which saves doing so after each edit of the file that names it.
    pub is_sound: bool,
}

impl ImageFile {
    pub fn new(bytes: Vec<u8>) -> Self {
        let bytes = bare(bytes);
        Self { digest: digest(&bytes), bytes: Arc::new(bytes), is_sound: false }
    }

    /// The picture the way up that a viewer shows it. Its content tells the format, not its name.
    pub fn decode(&self) -> Result<DynamicImage> {
        let format = match image::guess_format(&self.bytes) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => format,
            _ => return Err(Error::input("is not a PNG or JPEG image")),
        };
        if format == ImageFormat::Jpeg && !is_whole_jpeg(&self.bytes) {
            return Err(Error::input("is a JPEG image that was cut short"));
        }
        let damaged = |cause| Error::input(format_args!("is a damaged image: {cause}"));
        let mut decoder =
            ImageReader::with_format(Cursor::new(&**self.bytes), format).into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        if !(1..=MOST_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
            return Err(Error::input(format_args!(
                "has {width} × {height} pixels, but the most is 8192 × 8192 in all"
            )));
        }
        let orientation = decoder.orientation();
        let upright = |orientation| -> ImageResult<DynamicImage> {
            let mut image = DynamicImage::from_decoder(decoder)?;
            image.apply_orientation(orientation);
            Ok(image)
        };
        orientation.and_then(upright).map_err(damaged)
    }

    /// `png` or `jpeg`.
    pub fn format(&self) -> &'static str {
        if self.bytes.starts_with(b"\x89PNG") { "png" } else { "jpeg" }
    }

    /// What the models that use it call it.
    pub fn name(&self) -> String {
        format!("{:016x}.{}", self.digest, self.format())
    }

    /// Reads it as a recipe holds it.
    pub fn from_uri(uri: &str) -> Option<Self> {
        let (_, letters) = uri.strip_prefix("data:image/")?.split_once(";base64,")?;
        BASE64_STANDARD.decode(letters).ok().map(Self::new)
    }
}

impl Serialize for ImageFile {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        format!("data:image/{};base64,{}", self.format(), BASE64_STANDARD.encode(&*self.bytes)).serialize(to)
    }
}

impl PartialEq for ImageFile {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl fmt::Debug for ImageFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the image {:016x}", self.digest)
    }
}

/// The file with only what decoding it needs, which includes the way up. What is no whole image stays
/// as it is, for the decoder to refuse.
fn bare(file: Vec<u8>) -> Vec<u8> {
    let file = Bytes::from(file);
    let bare = match image::guess_format(&file) {
        Ok(ImageFormat::Png) => bare_png(file.clone()).or_else(|| recoded(&file)),
        Ok(ImageFormat::Jpeg) => bare_jpeg(file.clone()),
        _ => None,
    };
    bare.unwrap_or(file).into()
}

/// Whether its last scan comes to an end. A decoder would fill the rest with grey.
fn is_whole_jpeg(file: &[u8]) -> bool {
    bare_jpeg(Bytes::copy_from_slice(file)).is_some()
}

/// EXIF that holds only the way up, if that is not the usual one.
fn way_up(exif: Option<Bytes>) -> Option<Bytes> {
    let turn = Orientation::from_exif_chunk(&exif?).filter(|&turn| turn != Orientation::NoTransforms)?;
    let [header, entry] = [&b"MM\0*\0\0\0\x08\0\x01"[..], b"\x01\x12\0\x03\0\0\0\x01"];
    Some([header, entry, &[0, turn.to_exif(), 0, 0], &[0; 4]].concat().into())
}

fn bare_png(file: Bytes) -> Option<Bytes> {
    let mut png = Png::from_bytes(file).ok()?;
    let exif = way_up(png.exif());
    png.chunks_mut().retain(|chunk| PIXEL_CHUNKS.contains(&&chunk.kind()));
    if let Some(exif) = exif {
        let after_header = png.chunks().len().min(1);
        png.chunks_mut().insert(after_header, PngChunk::new(*b"eXIf", exif));
    }
    Some(png.encoder().bytes())
}

/// For a PNG with a fault that the decoder overlooks, such as a wrong checksum on a comment.
fn recoded(file: &[u8]) -> Option<Bytes> {
    let mut decoder = ImageReader::with_format(Cursor::new(file), ImageFormat::Png).into_decoder().ok()?;
    image::Limits::default().reserve(decoder.total_bytes()).ok()?;
    let (turn, mut png) = (decoder.orientation().ok()?, Cursor::new(Vec::new()));
    let mut image = DynamicImage::from_decoder(decoder).ok()?;
    image.apply_orientation(turn);
    image.write_to(&mut png, ImageFormat::Png).ok()?;
    Some(png.into_inner().into())
}

fn is_metadata(marker: u8) -> bool {
    matches!(marker, markers::APP0..=markers::APP15 | markers::COM)
}

fn bare_jpeg(file: Bytes) -> Option<Bytes> {
    let mut jpeg = Jpeg::from_bytes(file).ok()?;
    let exif = way_up(jpeg.exif());
    let scan = jpeg.segments_mut().pop().filter(JpegSegment::has_entropy)?;
    let (header, length) = (scan.contents().clone(), scan.len());
    let scans = bare_scans(&scan.encoder().bytes()[length..])?;
    let needed = |segment: JpegSegment| {
        let (marker, contents) = (segment.marker(), segment.contents());
        let colours =
            COLOUR_SEGMENTS.iter().find(|(own, start, _)| *own == marker && contents.starts_with(start));
        let Some(&(.., length)) = colours else { return (!is_metadata(marker)).then_some(segment) };
        // JFIF goes on with the size of its thumbnail.
        let rest: &[u8] = if marker == markers::APP0 { &[0, 0] } else { &[] };
        Some(JpegSegment::new_with_contents(marker, [contents.get(..length)?, rest].concat().into()))
    };
    *jpeg.segments_mut() = std::mem::take(jpeg.segments_mut()).into_iter().filter_map(needed).collect();
    jpeg.segments_mut().push(JpegSegment::new_with_entropy(markers::SOS, header, scans.into()));
    jpeg.set_exif(exif);
    Some(jpeg.encoder().bytes())
}

/// All from the first scan to the end of the image, but for metadata between the scans. `img_parts`
/// takes that, and whatever follows the image, for one piece.
fn bare_scans(mut rest: &[u8]) -> Option<Vec<u8>> {
    let is_marker = |pair: &[u8]| {
        pair[0] == markers::P && !matches!(pair[1], 0 | markers::P | markers::RST0..=markers::RST7)
    };
    let mut scans = Vec::with_capacity(rest.len());
    loop {
        let (coded, segment) = rest.split_at(rest.windows(2).position(is_marker)?);
        scans.extend(coded);
        if segment[1] == markers::EOI {
            scans.extend(&segment[..2]);
            return Some(scans);
        }
        let length = u16::from_be_bytes(*segment.get(2..)?.first_chunk()?);
        let (segment, after) = segment.split_at_checked(2 + usize::from(length))?;
        scans.extend(if is_metadata(segment[1]) { &[] } else { segment });
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use image::{Rgb, RgbImage};

    use super::*;

    const SECRET: &[u8] = b"secret";

    fn decoded(file: &[u8]) -> RgbImage {
        let reader = ImageReader::new(Cursor::new(file)).with_guessed_format().unwrap();
        let mut decoder = reader.into_decoder().unwrap();
        let turn = decoder.orientation().unwrap();
        let mut image = DynamicImage::from_decoder(decoder).unwrap();
        image.apply_orientation(turn);
        image.to_rgb8()
    }

    fn coded(format: ImageFormat) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        RgbImage::from_fn(24, 8, |x, y| Rgb([x as u8 * 9, y as u8 * 30, 0]))
            .write_to(&mut file, format)
            .unwrap();
        file.into_inner()
    }

    #[test]
    fn the_pixels_and_their_way_up_stay_and_all_else_goes() {
        let exif = [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0", SECRET].concat();
        let mut jpeg = Jpeg::from_bytes(coded(ImageFormat::Jpeg).into()).unwrap();
        jpeg.set_exif(Some(exif.clone().into()));
        let jpeg = jpeg.encoder().bytes();
        let (scan, end) = jpeg.split_at(jpeg.len() - 2);
        let mut png = Png::from_bytes(coded(ImageFormat::Png).into()).unwrap();
        png.chunks_mut().insert(1, PngChunk::new(*b"eXIf", exif.into()));
        let png = png.encoder().bytes();
        let damaged = [&png[..33], b"\0\0\0\x06tEXt", SECRET, &[0; 4], &png[33..]].concat();
        for file in
            [[scan, b"\xFF\xFE\0\x08", SECRET, end, SECRET].concat(), [&png, SECRET].concat(), damaged]
        {
            let bared = bare(file.clone());
            assert!(!bared.windows(SECRET.len()).any(|part| part == SECRET));
            assert!(decoded(&bared) == decoded(&file) && decoded(&bared).dimensions() == (8, 24));
            assert_eq!(bare(bared.clone()), bared);
        }
    }

    #[test]
    fn a_jpeg_is_whole_with_any_trailer_and_cut_short_with_any_thumbnail() {
        let jpeg = coded(ImageFormat::Jpeg);
        assert!(is_whole_jpeg(&[&jpeg[..], &[0; 9000]].concat()));
        let thumbnail = [&b"\xFF\xE1\x23\x2C"[..], &[0; 9000], b"\xFF\xD9"].concat();
        let file = [&jpeg[..2], &thumbnail, &jpeg[2..]].concat();
        assert!(is_whole_jpeg(&file));
        assert!((0..jpeg.len()).all(|cut| !is_whole_jpeg(&file[..file.len() - 1 - cut])));
    }
}
