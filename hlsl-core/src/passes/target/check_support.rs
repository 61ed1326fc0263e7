//! Reports what an entry point needs and its target lacks, and notes the features and limits of wgpu that it takes.

use super::needs::{self, Need};
use crate::base::diagnostic::{Lint, Reports};
use crate::base::order::Order;
use crate::base::source::Span;
use crate::ir::Space;
use crate::options::Reader;
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let index = context.entry_index();
    let Context { module, function, reports, target, .. } = context;
    let (entry, earlier_errors) = (&module.entry_points[index], reports.error_count());
    let mut features = Vec::new();
    // Each kind of need is looked at only if the one before was met, since its faults would show again.
    let mut meet = |needs: Vec<(Need, Span)>, reports: &mut Reports| {
        let mut refused = Vec::new();
        for (need, span) in needs {
            features.extend(need.feature);
            if need.lacking.contains(&target.reader) && !refused.contains(&need.what) {
                report(&need, span, target.reader, reports);
                refused.push(need.what);
            }
        }
        reports.error_count() == earlier_errors
    };
    // WGSL leaves out the bindings that nothing uses.
    let kept =
        module.globals.iter().filter(|(_, it)| it.keep && matches!(it.space, Space::Resource(_)) && !target.is_wgsl());
    let mut globals = function.used_globals();
    globals.extend(entry.kept_variables.iter().copied().chain(kept.map(|(id, _)| id)));
    globals.extend(entry.size_constants());
    globals.order();
    globals.dedup();
    _ = meet(needs::of_entry_point(module, function, entry, &globals), reports)
        && meet(needs::of_globals(module, entry.stage, &globals), reports)
        && meet(needs::of_code(module, function, entry.stage, &globals), reports);

    for global in globals
        .iter()
        .filter(|&&id| target.is_wgsl() && !module.is_coherent_by_atomics(id))
        .map(|&id| &module.globals[id])
    {
        let Space::Resource(descriptor) = &global.space else { continue };
        if descriptor.globally_coherent && descriptor.layout.is_some() && target.reader == Reader::NagaWgsl {
            features.push("MEMORY_DECORATION_COHERENT");
        } else if descriptor.globally_coherent {
            let message = "this WGSL cannot say `globallycoherent`, so other workgroups may not see these writes";
            reports
                .warn(Lint::Portability, global.span, message)
                .help("exchange data between workgroups with atomics, or in another dispatch");
        }
    }
    for limit in needs::limits(module, entry, &globals) {
        let most = module.wgpu_limits.entry(limit.name).or_default();
        *most = limit.value.max(*most);
    }
    module.wgpu_features.extend(features);
    module.wgpu_features.order();
    module.wgpu_features.dedup();
    Ok(false)
}

fn report(need: &Need, span: Span, reader: Reader, reports: &mut Reports) {
    let (what, lacks) = (&need.what, |reader| need.lacking.contains(&reader));
    let report = match reader {
        Reader::NagaSpirv if !lacks(Reader::NagaWgsl) => {
            reports.error(span, format!("wgpu has no way to take {what} from SPIR-V")).help("`target = wgsl` takes it")
        }
        Reader::Browser if !lacks(Reader::NagaWgsl) => reports
            .error(span, format!("browsers have no {what}"))
            .help("`target = wgsl` has that, for wgpu outside a browser"),
        Reader::NagaWgsl | Reader::Browser if !lacks(Reader::NagaSpirv) => {
            reports.error(span, format!("WGSL has no {what}"))
        }
        _ => reports.error(span, format!("wgpu has no {what}")),
    };
    report.help.extend(need.help.map(String::from));
}
