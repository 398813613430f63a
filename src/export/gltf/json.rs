//! JSON that is written as it comes. A tree of values would take ten times the memory.

use serde::Serialize;

/// About how many bytes of a list lie together. Growing one long text would copy it again and again.
const PIECE: usize = 1 << 18;

/// An array, as text.
#[derive(Default)]
pub(super) struct List {
    full: Vec<Vec<u8>>,
    text: Vec<u8>,
    pub count: usize,
}

/// An object that is being written.
pub(super) struct Object<'a>(&'a mut Vec<u8>);

impl List {
    /// Adds an object, and gives its index.
    pub fn push(&mut self, fill: impl FnOnce(&mut Object)) -> usize {
        let before = if self.text.pop().is_some() { b',' } else { b'[' };
        self.text.push(before);
        if self.text.len() > PIECE {
            self.full.push(self.text.clone());
            self.text.clear();
        }
        Object::write(&mut self.text, fill);
        self.text.push(b']');
        self.count += 1;
        self.count - 1
    }

    /// Hands over the text so far, but for its end.
    pub fn take_full(&mut self) -> impl Iterator<Item = Vec<u8>> {
        self.full.drain(..)
    }

    pub fn into_pieces(self) -> impl Iterator<Item = Vec<u8>> {
        self.full.into_iter().chain([self.text])
    }
}

impl Object<'_> {
    pub fn write(text: &mut Vec<u8>, fill: impl FnOnce(&mut Object)) {
        text.push(b'{');
        fill(&mut Object(text));
        text.push(b'}');
    }

    fn key(&mut self, key: &str) {
        if self.0.last() != Some(&b'{') {
            self.0.push(b',');
        }
        [b"\"", key.as_bytes(), b"\":"].into_iter().for_each(|bytes| self.0.extend_from_slice(bytes));
    }

    pub fn put(&mut self, key: &str, value: impl Serialize) -> &mut Self {
        self.key(key);
        serde_json::to_writer(&mut *self.0, &value).expect("numbers and text always go into memory");
        self
    }

    /// glTF has no null, and Blender none for a custom property.
    pub fn maybe(&mut self, key: &str, value: Option<impl Serialize>) -> &mut Self {
        value.into_iter().fold(self, |object, value| object.put(key, value))
    }

    pub fn object(&mut self, key: &str, fill: impl FnOnce(&mut Object)) -> &mut Self {
        self.key(key);
        Self::write(self.0, fill);
        self
    }

    pub fn list(&mut self, key: &str, list: &List) -> &mut Self {
        self.key(key);
        list.full.iter().chain([&list.text]).for_each(|piece| self.0.extend_from_slice(piece));
        self
    }
}
