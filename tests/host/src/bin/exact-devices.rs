//! Creates the pipeline of each shader in a list on a device that has only what the shader requires.
//!
//! Each line of the standard input has a name, a folder, a file and its flags, with tabs between them. A line of the
//! output has the name and `clean`, `refused` if it does not compile, `unsupported`, or the layer's first message.

use hlsl_core::{Compiler, Folder, Options, Source};
use hlsl_host_tests::{ExactDevices, Verdict};

fn main() -> headless::Result {
    let mut devices = ExactDevices::new()?;
    for line in std::io::stdin().lines() {
        let line = line?;
        let [name, folder, file, flags @ ..] = &line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("`{line}` lacks a name, a folder or a file").into());
        };
        let mut options = Options::new();
        // A module that keeps its unused resources needs them in its layout.
        options.keep_unused(flags.contains(&"-fspv-preserve-bindings"));
        let compiled = options
            .flags(flags.iter().copied())
            .ok()
            .and_then(|options| Compiler::new(options).files(&Folder::new(folder)).reflect(&Source::file(file)).value);
        let outcome = match compiled.filter(|it| !it.shaders.is_empty()).map(|compiled| devices.judge(&compiled)) {
            None => "refused".into(),
            Some(Ok(Verdict::Unsupported(missing))) => format!("unsupported\t{}", missing.join(", ")),
            Some(Ok(Verdict::Messages(messages))) if messages.is_empty() => "clean".into(),
            Some(Ok(Verdict::Messages(messages))) => format!("message\t{}", messages.join("\t").replace('\n', " ")),
            Some(Err(error)) => format!("failed\t{error}"),
        };
        println!("{name}\t{outcome}");
    }
    eprintln!("{} devices were made", devices.count());
    Ok(())
}
