//! The studio on a canvas. `pages/studio.ts` gives it downloads, files and the page's address.
#![cfg(target_arch = "wasm32")]

use std::rc::Rc;

use antics_engine::Bundle;
use antics_examples::{EXAMPLES, Example};
use antics_studio::{Launch, Opening, Page};
use eframe::{WebOptions, WebRunner};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export type Files = [name: string, bytes: Uint8Array][];
export interface Page {
  download(name: string, bytes: Uint8Array): void;
  chooseFiles(): void;
  /** The files are those that differ from the example's; the model's own comes first. */
  keep(example: string | undefined, files: Files): void;
  address(): string;
}"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Page")]
    pub type Script;
    #[wasm_bindgen(method)]
    fn download(this: &Script, name: &str, bytes: Uint8Array);
    #[wasm_bindgen(method, js_name = chooseFiles)]
    fn choose_files(this: &Script);
    #[wasm_bindgen(method)]
    fn keep(this: &Script, example: Option<&str>, files: Array);
    #[wasm_bindgen(method)]
    fn address(this: &Script) -> String;
}

impl Page for Script {
    fn download(&self, name: &str, bytes: &[u8]) {
        Script::download(self, name, bytes.into());
    }

    fn choose_files(&self) {
        Script::choose_files(self);
    }

    /// What the gallery has is left out, which keeps a link short.
    fn keep(&self, model: &Bundle) {
        let example =
            EXAMPLES.iter().find(|example| model.name.strip_suffix(".antics") == Some(example.name));
        let is_built_in =
            |name: &str, bytes: &[u8]| example.is_some_and(|example| example.files.contains(&(name, bytes)));
        let mut files = vec![(&model.name, &model.text)];
        files.extend(
            model
                .files
                .iter()
                .filter(|(name, bytes)| !is_built_in(name, bytes))
                .map(|(name, bytes)| (name, bytes)),
        );
        if files.len() == 1 && example.is_some_and(|example| example.text.as_bytes() == model.text) {
            files.clear();
        }
        let files =
            files.into_iter().map(|(name, bytes)| Array::of2(&name.into(), &Uint8Array::from(&bytes[..])));
        Script::keep(self, example.map(|example| example.name), files.collect());
    }

    fn address(&self) -> String {
        Script::address(self)
    }
}

fn opening(example: Option<String>, files: &Array) -> Option<Opening> {
    let example = example.and_then(|name| Example::named(&name));
    let mut files = files
        .iter()
        .map(|file| Array::from(&file))
        .map(|file| (file.get(0).as_string().unwrap_or_default(), Uint8Array::new(&file.get(1)).to_vec()));
    let Some((name, text)) = files.next() else { return example.map(Opening::Example) };
    let mut bundle = Bundle::new(&name, &text);
    files.for_each(|(name, bytes)| bundle.add(&name, &bytes));
    example.iter().flat_map(|example| example.files).for_each(|(name, bytes)| bundle.add(name, bytes));
    Some(Opening::Carried(bundle))
}

#[wasm_bindgen]
pub struct Studio(WebRunner);

#[wasm_bindgen]
impl Studio {
    /// With no example and no files, it opens the colony.
    pub async fn start(
        canvas: HtmlCanvasElement,
        page: Script,
        example: Option<String>,
        #[wasm_bindgen(unchecked_param_type = "Files")] files: Array,
    ) -> Result<Studio, JsValue> {
        let launch =
            Launch { opening: opening(example, &files), page: Some(Rc::new(page)), ..Launch::default() };
        let runner = WebRunner::new();
        let create = |creation: &eframe::CreationContext| {
            Ok(Box::new(antics_studio::Studio::new(launch, &creation.egui_ctx)) as Box<dyn eframe::App>)
        };
        runner.start(canvas, WebOptions::default(), Box::new(create)).await?;
        Ok(Studio(runner))
    }

    pub fn open(
        &self,
        example: Option<String>,
        #[wasm_bindgen(unchecked_param_type = "Files")] files: Array,
    ) {
        if let Some((mut studio, opening)) =
            self.0.app_mut::<antics_studio::Studio>().zip(opening(example, &files))
        {
            studio.take(opening);
        }
    }
}
