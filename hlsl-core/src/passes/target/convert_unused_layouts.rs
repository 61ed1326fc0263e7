//! Does what `convert_layouts` does, for the buffers that stay in the module though no entry point uses them.

use crate::passes::stored::Forms;
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, target, reports, state, .. } = context;
    let (forms, mut converts) = (state.get::<Forms>(), false);
    for id in module.globals.handles() {
        if module.globals[id].keep {
            converts |= forms.of_buffer(module, id, *target, reports).is_some_and(|stored| stored.converts());
        }
    }
    Ok(converts)
}
