//! An entry point's signature. Its inputs become parameters, and its outputs the members of the struct that it returns.

use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Decoration, ExecutionMode};

use crate::back::wgsl::declarations::Declarations;
use crate::back::wgsl::expression::Expression;
use crate::back::wgsl::globals::Globals;
use crate::back::wgsl::names::Names;
use crate::back::wgsl::statement::Statement;
use crate::base::stage::Stage;
use crate::ir::{EntryPoint, Extent, Global, GlobalId, Space, Type};

#[derive(Default)]
pub(super) struct Interface {
    pub signature: String,
    /// What the entry point declares outside its function, and what it declares first inside.
    pub variables: String,
    pub prologue: Vec<Statement>,
    /// How the code names each input and output.
    pub places: FxHashMap<GlobalId, Expression>,
    /// For each output of a mesh shader: the array that it is a member of the elements of, and that member.
    pub mesh_members: FxHashMap<GlobalId, (Expression, String)>,
    pub mesh_output: Option<String>,
    /// What the function returns.
    pub result: Option<String>,
    /// The statement that copies out the sample mask, which is an array to the shader and a number to WGSL.
    last_copy: Option<String>,
}

impl Interface {
    pub fn new(out: &mut Declarations, globals: &Globals, entry: &EntryPoint, name: &str) -> Self {
        let module = out.ir;
        let mut used = module.functions[entry.function].used_globals();
        used.extend(&entry.kept_variables);
        used.sort_by_key(|&id| (module.globals[id].literal(Decoration::Location), id));
        used.dedup();
        let of_space = |wanted: fn(&Space) -> bool| -> Vec<_> {
            used.iter().copied().filter(|&id| wanted(&module.globals[id].space)).collect()
        };
        let mut interface = Self::default();
        let parameters = interface.inputs(out, entry.stage, &of_space(|it| matches!(it, Space::Input(_))));
        let outputs = of_space(|it| matches!(it, Space::Output(_)));
        let (mut attributes, result) = match entry.stage {
            Stage::Mesh => (format!("@mesh({})", interface.mesh_outputs(out, &outputs)), String::new()),
            Stage::Amplification => {
                interface.result = Some("vec3u()".into());
                ("@task".into(), " -> @builtin(mesh_task_size) vec3u".into())
            }
            stage => (format!("@{}", format!("{stage:?}").to_lowercase()), interface.outputs(out, stage, &outputs)),
        };
        if matches!(entry.stage, Stage::Mesh | Stage::Amplification) {
            out.extensions.insert("wgpu_mesh_shader");
        }
        for payload in of_space(|it| matches!(it, Space::TaskPayload)) {
            attributes += &format!(" @payload({})", globals.names[&payload]);
        }
        if let Some(size) = entry.workgroup_size {
            let size = size.map(|extent| match extent {
                Extent::Fixed(size) => size.to_string(),
                Extent::Specialized(id) => format!("u32({})", globals.names[&id]),
            });
            attributes += &format!(" @workgroup_size({})", size.join(", "));
        }
        let asks_early_tests = entry.modes.contains(&ExecutionMode::EarlyFragmentTests.into());
        if asks_early_tests && module.wgpu_features.contains(&"SHADER_EARLY_DEPTH_TEST") {
            attributes += " @early_depth_test(force)";
        }
        let parameters = match &parameters[..] {
            [] | [_] => parameters.concat(),
            _ => format!("\n{}", parameters.iter().map(|it| format!("    {it},\n")).collect::<String>()),
        };
        interface.signature = format!("{attributes}\nfn {name}({parameters}){result}");
        interface
    }

    /// The statements that return from the function.
    pub fn leave(&self) -> Vec<Statement> {
        let leave = self.result.as_ref().map_or("return".into(), |result| format!("return {result}"));
        self.last_copy.iter().cloned().chain([leave]).map(Statement::Line).collect()
    }

    fn inputs(&mut self, out: &mut Declarations, stage: Stage, inputs: &[GlobalId]) -> Vec<String> {
        let (mut parameters, mut builtins) = (Vec::new(), FxHashMap::<BuiltIn, (String, Type)>::default());
        for &id in inputs {
            let global = &out.ir.globals[id];
            let mut declare = |ty: Type| {
                let name = out.names.unique(wanted_name(global));
                parameters.push(format!(
                    "{} {name}: {}",
                    attributes(out, global, stage == Stage::Fragment),
                    out.ty(ty)
                ));
                (name, ty)
            };
            // Several variables may name one built-in, and each with its own type.
            let (name, ty) = match builtin_of(global) {
                Some(builtin) => {
                    builtins.entry(builtin).or_insert_with(|| declare(builtin_type(builtin, global.ty))).clone()
                }
                None => declare(global.ty),
            };
            let place = Expression::primary(name);
            self.places
                .insert(id, if ty == global.ty { place } else { Expression::call(&out.ty(global.ty), &[place]) });
        }
        parameters
    }

    /// Returns the part of the signature that says what the function returns.
    fn outputs(&mut self, out: &mut Declarations, stage: Stage, outputs: &[GlobalId]) -> String {
        if outputs.is_empty() {
            return String::new();
        }
        let (module, variable) = (out.ir, out.names.unique("output"));
        let names = Names::of_members(outputs.iter().map(|&id| wanted_name(&module.globals[id])));
        let mut members = Vec::new();
        for (&id, name) in outputs.iter().zip(names) {
            let (global, mut place) = (&module.globals[id], format!("{variable}.{name}"));
            let ty = builtin_of(global).map_or(global.ty, |builtin| builtin_type(builtin, global.ty));
            members.push(format!("{} {name}: {}", attributes(out, global, stage == Stage::Vertex), out.ty(ty)));
            if ty != global.ty {
                let masks = out.names.unique(&name);
                self.prologue.push(Statement::Line(format!("var {masks}: {}", out.ty(global.ty))));
                self.last_copy = Some(format!("{place} = {masks}[0]"));
                place = masks;
            }
            self.places.insert(id, Expression::primary(place));
        }
        let ty = out.add_struct("Output", &members);
        self.prologue.push(Statement::Line(format!("var {variable}: {ty}")));
        self.result = Some(variable);
        format!(" -> {ty}")
    }

    /// Declares the one variable that holds all that a mesh shader writes, and returns its name.
    fn mesh_outputs(&mut self, out: &mut Declarations, outputs: &[GlobalId]) -> String {
        let (module, variable) = (out.ir, out.names.unique("mesh"));
        let is_of_primitive = |&id: &GlobalId| {
            let global = &module.globals[id];
            let is_of_vertex = matches!(builtin_of(global), None | Some(BuiltIn::Position | BuiltIn::ClipDistance));
            !is_of_vertex || has(global, Decoration::PerPrimitiveEXT)
        };
        let (primitives, vertices): (Vec<_>, Vec<_>) = outputs.iter().copied().partition(is_of_primitive);
        let mut whole = Vec::new();
        for (ids, ty, array, count) in [
            (vertices, "Vertex", "vertices", "vertex_count"),
            (primitives, "Primitive", "primitives", "primitive_count"),
        ] {
            let names = Names::of_members(ids.iter().map(|&id| wanted_name(&module.globals[id])));
            let mut members = Vec::new();
            for (&id, name) in ids.iter().zip(names) {
                let global = &module.globals[id];
                members.push(format!(
                    "{} {name}: {}",
                    attributes(out, global, true),
                    out.ty(module.types.part(global.ty, 0))
                ));
                self.mesh_members.insert(id, (Expression::primary(format!("{variable}.{array}")), format!(".{name}")));
            }
            let length = ids.first().map_or(1, |&id| module.types.part_count(module.globals[id].ty));
            whole.push(format!("@builtin({array}) {array}: array<{}, {length}>", out.add_struct(ty, &members)));
            whole.push(format!("@builtin({count}) {count}: u32"));
        }
        self.variables = format!("var<workgroup> {variable}: {};\n\n", out.add_struct("Mesh", &whole));
        self.mesh_output.insert(variable).clone()
    }
}

fn builtin_of(global: &Global) -> Option<BuiltIn> {
    let (Space::Input(variable) | Space::Output(variable)) = &global.space else { return None };
    variable.builtin
}

fn has(global: &Global, decoration: Decoration) -> bool {
    global.decorations.iter().any(|raw| raw.decoration == decoration)
}

/// A built-in goes by WGSL's name for it, and anything else by its semantic.
fn wanted_name(global: &Global) -> &str {
    builtin_of(global).map(builtin_name).or(global.name.rsplit('.').next()).unwrap_or_default()
}

/// The type that WGSL gives to a built-in which the shader declares as `declared`.
fn builtin_type(builtin: BuiltIn, declared: Type) -> Type {
    match declared.lanes() {
        _ if builtin == BuiltIn::SampleMask => Type::U32,
        Some(lanes) if lanes.kind.is_integer() => declared.with_kind(lanes.kind.unsigned()),
        _ => declared,
    }
}

fn attributes(out: &mut Declarations, global: &Global, is_interpolated: bool) -> String {
    let mut list = Vec::new();
    if let Some(builtin) = builtin_of(global) {
        match builtin {
            BuiltIn::ClipDistance | BuiltIn::PrimitiveId | BuiltIn::DrawIndex => {
                _ = out.extensions.insert(builtin_name(builtin))
            }
            BuiltIn::SubgroupSize
            | BuiltIn::SubgroupLocalInvocationId
            | BuiltIn::SubgroupId
            | BuiltIn::NumSubgroups => {
                out.enable_subgroups();
            }
            _ => {}
        }
        let is_invariant = builtin == BuiltIn::Position && has(global, Decoration::Invariant);
        return format!("@builtin({}){}", builtin_name(builtin), if is_invariant { " @invariant" } else { "" });
    }
    list.push(format!("@location({})", global.literal(Decoration::Location).unwrap_or(0)));
    if let Some(source) = global.literal(Decoration::Index) {
        out.extensions.insert("dual_source_blending");
        list.push(format!("@blend_src({source})"));
    }
    if has(global, Decoration::PerPrimitiveEXT) {
        out.extensions.insert("wgpu_mesh_shader");
        list.push("@per_primitive".into());
    }
    let is_float = out.ir.types.first_lanes(global.ty).is_some_and(|lanes| lanes.lane_kind().is_float());
    let kind = if has(global, Decoration::NoPerspective) { "linear" } else { "perspective" };
    let interpolation = match (has(global, Decoration::Sample), has(global, Decoration::Centroid)) {
        _ if !is_float || has(global, Decoration::Flat) => "flat".into(),
        (true, _) => format!("{kind}, sample"),
        (_, true) => format!("{kind}, centroid"),
        _ => kind.into(),
    };
    list.extend((is_interpolated && interpolation != "perspective").then(|| format!("@interpolate({interpolation})")));
    list.join(" ")
}

fn builtin_name(builtin: BuiltIn) -> &'static str {
    use BuiltIn::*;
    match builtin {
        Position | FragCoord => "position",
        VertexIndex => "vertex_index",
        InstanceIndex => "instance_index",
        DrawIndex => "draw_index",
        ViewIndex => "view_index",
        ClipDistance => "clip_distances",
        FrontFacing => "front_facing",
        FragDepth => "frag_depth",
        PrimitiveId => "primitive_index",
        SampleId => "sample_index",
        SampleMask => "sample_mask",
        BaryCoordKHR => "barycentric",
        BaryCoordNoPerspKHR => "barycentric_no_perspective",
        GlobalInvocationId => "global_invocation_id",
        LocalInvocationId => "local_invocation_id",
        LocalInvocationIndex => "local_invocation_index",
        WorkgroupId => "workgroup_id",
        NumWorkgroups => "num_workgroups",
        NumSubgroups => "num_subgroups",
        SubgroupId => "subgroup_id",
        SubgroupSize => "subgroup_size",
        SubgroupLocalInvocationId => "subgroup_invocation_id",
        CullPrimitiveEXT => "cull_primitive",
        PrimitivePointIndicesEXT => "point_index",
        PrimitiveLineIndicesEXT => "line_indices",
        PrimitiveTriangleIndicesEXT => "triangle_indices",
        other => unreachable!("{other:?} has been refused"),
    }
}
