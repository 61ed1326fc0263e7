//! Times every shader under a folder.

use std::error::Error;
use std::path::{Path, PathBuf};

use hlsl_core::{Options, Source};
use walkdir::WalkDir;

use crate::Measurement;

const EXTENSIONS: &[&str] = &[
    "hlsl", "vert", "frag", "comp", "geom", "tesc", "tese", "mesh", "task", "rgen", "rint", "rahit", "rchit", "rmiss",
    "rcall",
];
const SLOWEST_SHOWN: usize = 10;

pub fn report(folder: &Path, flags: &[String]) -> Result<(), Box<dyn Error>> {
    let mut options = Options::new();
    options.flags(flags)?;
    let paths = shaders(folder)?;
    let measure = |path| {
        let best = Measurement::best(|| Measurement::once(&options, &Source::file(path)).ok_or(()));
        Some((best.ok()?, path))
    };
    let mut rows: Vec<(Measurement, &PathBuf)> = paths.iter().filter_map(measure).collect();
    rows.sort_by_key(|(measurement, _)| measurement.time);
    let (median, _) = rows.get(rows.len() / 2).ok_or(format!("no shader under {} compiles", folder.display()))?;
    for (measurement, path) in &rows[rows.len().saturating_sub(SLOWEST_SHOWN)..] {
        let name = path.strip_prefix(folder).unwrap_or(path).display();
        println!(
            "{:8.2} ms {:6.1} MB {:7} words  {name}",
            measurement.milliseconds(),
            measurement.megabytes(),
            measurement.words
        );
    }
    let total: f64 = rows.iter().map(|(measurement, _)| measurement.milliseconds()).sum();
    println!("{} shaders in {total:.1} ms, median {:.2} ms", rows.len(), median.milliseconds());
    if rows.len() < paths.len() {
        println!("{} more did not compile alone: headers, or shaders that need other flags", paths.len() - rows.len());
    }
    Ok(())
}

fn shaders(folder: &Path) -> Result<Vec<PathBuf>, walkdir::Error> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file()
            && path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known))
        {
            paths.push(path);
        }
    }
    Ok(paths)
}
