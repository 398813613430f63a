//! The page that the viewer runs in, as `web/site/page.js` offers it.

use std::cell::OnceCell;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type WebPage;

    /// The address without its `#`.
    #[wasm_bindgen(method)]
    pub fn site(page: &WebPage) -> String;
    /// Puts a link into the address bar, or takes it out.
    #[wasm_bindgen(method, js_name = showAddress)]
    pub fn show_address(page: &WebPage, address: &str);
    /// Those of the viewer's shortcuts that the browser does not get.
    #[wasm_bindgen(method, js_name = takeKeys)]
    pub fn take_keys(page: &WebPage, keys: Vec<String>);
    /// The first dungeon is on screen.
    #[wasm_bindgen(method)]
    pub fn ready(page: &WebPage);
    /// Calls back once the browser has had a chance to draw and to take input.
    #[wasm_bindgen(method)]
    pub fn later(page: &WebPage, then: JsValue);

    /// Opens the picker. What is chosen comes back through `give`, with this `purpose`.
    #[wasm_bindgen(method)]
    pub fn pick(page: &WebPage, purpose: &str, is_folder: bool);
    #[wasm_bindgen(method)]
    pub fn download(page: &WebPage, name: &str, bytes: &[u8]);
    /// Has a worker run an errand, and gives its number.
    #[wasm_bindgen(method)]
    pub fn send(page: &WebPage, errand: &str, files: Vec<Uint8Array>, hear: JsValue) -> u32;
    #[wasm_bindgen(method)]
    pub fn stop(page: &WebPage, worker: u32);
    /// What a worker that runs has last told of its progress.
    #[wasm_bindgen(method)]
    pub fn news(page: &WebPage) -> Option<String>;

    /// JSON of the key, the facts and the time of each recent dungeon.
    #[wasm_bindgen(method)]
    pub fn recent(page: &WebPage) -> String;
    #[wasm_bindgen(method, js_name = recentText)]
    pub fn recent_text(page: &WebPage, key: &str) -> Option<String>;
    #[wasm_bindgen(method)]
    pub fn keep(page: &WebPage, key: &str, about: &str, text: &str);
    #[wasm_bindgen(method)]
    pub fn forget(page: &WebPage, key: &str);

    #[wasm_bindgen(method, js_name = isProbed)]
    pub fn is_probed(page: &WebPage) -> bool;
    #[wasm_bindgen(method)]
    pub fn probe(page: &WebPage, state: &str);
}

thread_local! {
    static PAGE: OnceCell<WebPage> = const { OnceCell::new() };
}

pub(super) fn adopt(page: WebPage) {
    PAGE.with(|own| _ = own.set(page));
}

pub(super) fn page() -> WebPage {
    PAGE.with(|page| page.get().expect("the viewer starts with its page").clone())
}
