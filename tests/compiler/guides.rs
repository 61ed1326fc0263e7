//! The guides list whole files of crates outside the workspace, and each listing is the file that is linked before it.

use std::fs;
use std::path::Path;

#[test]
fn each_listing_is_its_file() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let read = |path: &str| fs::read_to_string(docs.join(path)).expect(path).replace('\r', "");
    for guide in ["bevy.md", "browser.md", "egui.md"] {
        let page = read(guide);
        let parts: Vec<_> = page.split("```").collect();
        let mut files = Vec::new();
        for part in parts.chunks_exact(2) {
            let (language, listing) = part[1].split_once('\n').unwrap();
            if !matches!(language, "sh" | "text") {
                let (_, link) = part[0].rsplit_once("](").expect("a listing follows a link to its file");
                let path = link.split(')').next().unwrap();
                assert_eq!(listing, read(path), "{guide} differs from {path}");
                files.push(path);
            }
        }
        assert!([".rs", "Cargo.toml"].iter().all(|end| files.iter().any(|path| path.ends_with(end))), "{guide}");
    }
}
