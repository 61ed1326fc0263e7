//! Gives a byte-address buffer a second variable on its binding, where a 64-bit atomic needs it as wider words.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::gpu::layout::{Layout, LayoutKind};
use crate::gpu::raw::RawDecoration;
use crate::ir::{Descriptor, Edit, Global, GlobalId, Handle, Module, Op, Space, Type, edit};
use crate::passes::{Context, Outcome};

/// The views that have been made, by their buffer and the type of their contents.
#[derive(Default)]
struct Views(FxHashMap<(GlobalId, Type), GlobalId>);

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, state, .. } = context;
    if !function.may_hold(&|inst| matches!(inst.op, Op::Atomic(_)) && inst.ty.lane_kind().bits() == 64) {
        return Ok(false);
    }
    let (views, mut has_changed) = (state.get::<Views>(), false);
    edit(module, function, &mut |builder, inst| {
        let Op::Contents = builder.function.insts[inst].op else { return Edit::Keep };
        let (buffer, wanted) =
            (builder.function.operand(inst, 0), builder.module.types.pointee(builder.function.insts[inst].ty));
        let Some((Op::Descriptor(global), descriptor)) = builder.function.definition(buffer) else { return Edit::Keep };
        let Some(Handle::Buffer { kind, contents }) =
            builder.module.types.as_handle(builder.function.insts[descriptor].ty)
        else {
            return Edit::Keep;
        };
        if contents == wanted {
            return Edit::Keep;
        }
        let handle = builder.module.types.handle(Handle::Buffer { kind, contents: wanted });
        let view = *views.0.entry((global, wanted)).or_insert_with(|| add_view(builder.module, global, handle, wanted));
        let index = builder.function.operands(descriptor).to_vec();
        let view = builder.emit(Op::Descriptor(view), handle, &index);
        has_changed = true;
        Edit::Replace(builder.contents(view))
    });
    Ok(has_changed)
}

fn add_view(module: &mut Module, buffer: GlobalId, handle: Type, contents: Type) -> GlobalId {
    let aliased = RawDecoration { decoration: spirv::Decoration::Aliased, literals: Vec::new() };
    if !module.globals[buffer].decorations.contains(&aliased) {
        module.globals[buffer].decorations.push(aliased);
    }
    let word = module.types.part(contents, 0).lane_kind();
    let element = Rc::new(Layout { size: word.bytes(), alignment: word.bytes(), kind: LayoutKind::Scalar(word) });
    let layout = Layout {
        size: 0,
        alignment: word.bytes(),
        kind: LayoutKind::Array { element, length: None, stride: word.bytes() },
    };
    let ty = module.types.with_innermost(module.globals[buffer].ty, handle);
    let (original, descriptor) =
        (&module.globals[buffer], module.descriptor(buffer).expect("a buffer has a descriptor"));
    let space = Space::Resource(Box::new(Descriptor { layout: Some(Rc::new(layout)), ..*descriptor }));
    let view =
        Global { decorations: original.decorations.clone(), ..Global::new(&original.name, original.span, ty, space) };
    module.globals.push(view)
}
