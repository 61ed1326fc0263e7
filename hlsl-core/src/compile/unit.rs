//! One checked source with its entry points, and their way to SPIR-V.

use super::input::EntryPoints;
use super::session::Session;
use super::{EntryPoint, Shader, Source};
use crate::back::spirv;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::check;
use crate::front::preprocess::Tokens;
use crate::front::prune::Pruner;
use crate::front::syntax::ast;
use crate::front::typed::{Extent, GlobalKind, Program, Reach};
use crate::interface::resources::Interface;
use crate::interface::stage_io::{self, Selected};
use crate::options::Options;
use crate::reflect::{self, Requirements};
use crate::{ir, lower, passes};

pub(super) struct Unit {
    syntax: Vec<ast::Decl>,
    pub program: Program,
    pub interface: Interface,
    pub entry_points: Vec<stage_io::EntryPoint>,
}

/// Which functions are entry points where nothing names one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unnamed {
    One,
    /// Each that is marked `[shader("...")]`, if any is.
    AllMarked,
}

impl Unit {
    pub fn load(session: &mut Session, source: &Source, unnamed: Unnamed) -> Option<Self> {
        let whole = session.tokens(source)?;
        let build = |session: &mut Session, part: &Tokens| {
            let (syntax, program) = session.check_part(part, &whole)?;
            Self::new(session, source, unnamed, syntax, program)
        };
        // A header is reflected with all its functions.
        let Some(checked) = session.checked.filter(|_| source.entry_points != EntryPoints::None) else {
            return build(session, &whole);
        };
        let pruner = Pruner::new(&whole, checked, &session.symbols, session.options);
        let earlier = session.reports.clone();
        let pruned = pruner.prune(&entry_names(session, source)).and_then(|part| build(session, &part));
        // Errors come from the whole program, where they can suggest any name.
        let unit = pruned.or_else(|| {
            session.reports = earlier;
            build(session, &whole)
        })?;
        pruner.remember(&session.sources, &session.reports);
        Some(unit)
    }

    fn new(
        session: &mut Session,
        source: &Source,
        unnamed: Unnamed,
        syntax: Vec<ast::Decl>,
        program: Program,
    ) -> Option<Self> {
        let selected = select(session, &program, source, unnamed);
        session.proceed(())?;
        let Session { options, reports, .. } = session;
        let functions: Vec<_> = selected.iter().map(|it| it.function).collect();
        let reach = program.reach(&functions);
        check::check_reach(&program, &reach, reports);
        let interface = Interface::new(&program, &reach, options, reports);
        // In a pipeline, another file or variant may have the image, so its reflection keeps track.
        for stated in options.host.image_formats.iter().filter(|_| unnamed == Unnamed::One) {
            let images = || interface.storage_images(&program).map(|image| image.name.as_str());
            if !images().any(|name| name == stated.image) {
                let report = reports.error(Span::NONE, format!("there is no storage image `{}`", stated.image));
                report.suggest(&stated.image, images());
            }
        }
        // A fault in the numbering would show again as a clash.
        if !reports.has_errors() {
            for &function in &functions {
                interface.check_use(&program, &program.reach(&[function]), options, reports);
            }
        }
        let entry_points =
            selected.into_iter().filter_map(|it| stage_io::describe(&program, it, options, reports)).collect();
        session.proceed(Self { syntax, program, interface, entry_points })
    }

    pub fn reflect(&self, session: &mut Session, source: &Source, reflection: &mut reflect::Builder) {
        let Session { options, sources, symbols, reports, .. } = session;
        let is_header = source.entry_points == EntryPoints::None;
        if let (Some(label), 2..) = (&source.label, self.entry_points.len()) {
            let message = format!("`{label}` names one entry point, but `{}` has several", source.path.display());
            reports.error(Span::NONE, message).help("leave the name out, and each is named after its function");
        }
        let Self { syntax, program, interface, .. } = self;
        let input =
            reflect::Input { syntax, program, interface, sources, symbols, options, label: source.label.as_deref() };
        let functions: Vec<_> = match is_header {
            true => program.functions.handles().collect(),
            false => self.entry_points.iter().map(|entry| entry.function).collect(),
        };
        let mut reflector = reflection.unit(input, program.reach(&functions), is_header);
        for entry_point in &self.entry_points {
            reflector.add_entry_point(entry_point, reports);
        }
        if options.keep_unused || is_header {
            let everything = self.everything();
            interface.check_bindings(program, &everything, options, reports);
            reflector.add_unused(&everything, reports);
        }
        reflector.finish();
    }

    /// What its entry points reach, with every global.
    fn everything(&self) -> Reach {
        let functions: Vec<_> = self.entry_points.iter().map(|entry| entry.function).collect();
        Reach { globals: self.program.globals.handles().collect(), ..self.program.reach(&functions) }
    }

    pub fn lower(&self, session: &mut Session, entry_points: &[stage_io::EntryPoint]) -> Option<ir::Module> {
        let Session { options, symbols, reports, .. } = session;
        let module = lower::lower(&self.program, &self.interface, entry_points, options, symbols, reports);
        session.proceed(module)
    }

    /// The IR of these entry points, as the emitter takes it.
    pub fn optimize(&self, session: &mut Session, entry_points: &[stage_io::EntryPoint]) -> Option<ir::Module> {
        let mut module = self.lower(session, entry_points)?;
        passes::run(&mut module, session.options, &mut session.reports);
        if !session.options.target_features().native_spirv {
            session.usages.add(&module);
        }
        session.proceed(module)
    }

    pub fn emit(
        &self,
        session: &mut Session,
        entry_points: &[stage_io::EntryPoint],
        mut module: ir::Module,
    ) -> Option<Shader> {
        if !session.options.target_features().native_spirv {
            session.usages.declare(&mut module);
        }
        let describe = |entry: &stage_io::EntryPoint| EntryPoint {
            name: entry.name.clone(),
            stage: entry.stage,
            workgroup_size: entry.workgroup_size.map(|size| size.map(|extent| self.default_of(extent))),
            wave_size: self.program.functions[entry.function].entry.wave_size.map(|it| it.value),
        };
        let (words, wgsl, requires, source_map) = Default::default();
        let entry_points = entry_points.iter().map(describe).collect();
        let mut shader =
            Shader { words, wgsl, entry_points, requires, source_map, usages: reflect::Usage::of(&module) };
        if session.options.target_features().is_wgsl() {
            write_wgsl(session, &module, &mut shader)?;
        } else {
            let emitted = spirv::emit(&module, &session.sources, session.options, &mut session.reports)?;
            shader.requires = Requirements::of(&emitted, &module, session.options);
            (shader.words, shader.source_map) = (emitted.words, emitted.source_map);
        }
        shader.requires.wgpu_features.extend(&module.wgpu_features);
        shader.requires.wgpu_limits = module.wgpu_limits;
        Some(shader)
    }

    fn default_of(&self, extent: Extent) -> u32 {
        match extent {
            Extent::Fixed(value) => value,
            Extent::Specialized(id) => match self.program.globals[id].kind {
                GlobalKind::SpecializationConstant { default, .. } => default.as_i64() as u32,
                other => unreachable!("{other:?} is no extent"),
            },
        }
    }
}

#[cfg(feature = "wgsl")]
fn write_wgsl(session: &mut Session, module: &ir::Module, shader: &mut Shader) -> Option<()> {
    let written = crate::back::wgsl::write(module, session.options, &mut session.reports)?;
    shader.entry_points.iter_mut().zip(written.entry_names).for_each(|(entry, name)| entry.name = name);
    shader.wgsl = Some(written.text);
    // It asks nothing of Vulkan, since wgpu makes the device.
    shader.requires.vulkan = [1, 0];
    Some(())
}

#[cfg(not(feature = "wgsl"))]
fn write_wgsl(session: &mut Session, _: &ir::Module, _: &mut Shader) -> Option<()> {
    let report = session.reports.error(crate::base::source::Span::NONE, "this build of the compiler cannot write WGSL");
    report.help("turn on the Cargo feature `wgsl`, as each `wgpu-*` feature does");
    None
}

/// The names that make a function an entry point, though the source does not name it.
fn entry_names(session: &Session, source: &Source) -> Vec<Symbol> {
    let mut names = vec![session.options.entry.as_deref().unwrap_or("main")];
    if let EntryPoints::Named(named) = &source.entry_points {
        names.extend(named.iter().map(|(_, name)| name.as_str()));
    }
    names.into_iter().filter_map(|name| session.symbols.get(name)).collect()
}

fn select(session: &mut Session, program: &Program, source: &Source, unnamed: Unnamed) -> Vec<Selected> {
    let Session { options, reports, .. } = session;
    let mut select = |options: &Options| stage_io::select(program, options, &source.path, reports);
    match &source.entry_points {
        EntryPoints::None => Vec::new(),
        EntryPoints::Named(named) => {
            named.iter().flat_map(|(stage, name)| select((*options).clone().stage(*stage).entry(name))).collect()
        }
        EntryPoints::Found if unnamed == Unnamed::AllMarked && options.entry.is_none() => {
            let asked = options.profile.and_then(|profile| profile.stage);
            let mut marked = stage_io::declared(program);
            marked.retain(|it| asked.is_none_or(|asked| asked == it.stage));
            if marked.is_empty() { select(options) } else { marked }
        }
        EntryPoints::Found => select(options),
    }
}
