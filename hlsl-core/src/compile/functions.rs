//! Compiles single functions for the host to call, each as a compute shader of its own.
//!
//! The source is checked a second time, with the callers that choose among overloads after it. So asking for functions
//! cannot change the modules that ship.

use super::session::Session;
use super::{Output, Shader, Source};
use crate::back::spirv;
use crate::base::diagnostic::Severity;
use crate::base::source::Files;
use crate::front::check;
use crate::interface::calls::HostCall;
use crate::interface::layout::Layouts;
use crate::interface::resources::Interface;
use crate::options::{DebugInfo, FunctionRequest, Options};
use crate::{lower, passes, reflect};

/// Gives a module for each request, and adds the functions to `reflection`.
pub(super) fn compile(
    requests: &[FunctionRequest],
    source: &Source,
    options: &Options,
    files: &dyn Files,
    reflection: &mut reflect::Builder,
) -> Output<Vec<Shader>> {
    let mut options =
        Options { debug: DebugInfo::None, allowed_extensions: Vec::new(), strips_debug: false, ..options.clone() };
    // Only Vulkan has the addresses that arguments lie at.
    options.target = options.target.filter(|_| options.target_features().native_spirv);
    options.host.functions = requests.to_vec();
    let mut session = Session::new(&options, files, None);
    let shaders = compile_all(&mut session, source, reflection);
    let mut output = session.finish(shaders);
    // The first check has given the warnings.
    output.diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Warning);
    output
}

fn compile_all(session: &mut Session, source: &Source, reflection: &mut reflect::Builder) -> Option<Vec<Shader>> {
    let (syntax, program) = &session.check(source)?;
    let Session { options, sources, symbols, reports, .. } = session;
    let functions = reflect::find_functions(&options.host.functions, syntax, program, symbols, reports);
    let reach = program.reach(&functions);
    check::check_reach(program, &reach, reports);
    let (interface, mut layouts) =
        (&Interface::new(program, &reach, options, reports), Layouts::new(&program.types, options));
    let calls: Vec<_> = functions.iter().filter_map(|&it| HostCall::new(program, it, &mut layouts, reports)).collect();
    layouts.report_faults(reports);
    if reports.has_errors() {
        return None;
    }
    let input = reflect::Input { syntax, program, interface, sources, symbols, options, label: None };
    reflection.unit(input, reach, false).add_functions(&calls, reports);

    let mut shaders = Vec::new();
    for call in &calls {
        let mut module = lower::lower_call(program, interface, call, options, symbols, reports);
        if !reports.has_errors() {
            passes::run(&mut module, options, reports);
        }
        let emitted = (!reports.has_errors()).then(|| spirv::emit(&module, sources, options, reports))??;
        let (wgsl, entry_points, requires, usages) = Default::default();
        shaders.push(Shader {
            words: emitted.words,
            source_map: emitted.source_map,
            wgsl,
            entry_points,
            requires,
            usages,
        });
    }
    Some(shaders)
}
