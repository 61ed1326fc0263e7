//! What a module declares besides its variables and entry points: extensions, structs and helper functions.
//!
//! Each is added when it is first needed.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::helpers::Helper;
use super::names::Names;
use crate::gpu::number::NumberKind;
use crate::ir::{Module, StructId, Type, TypeKind};
use crate::options::Reader;

pub(super) struct Declarations<'m> {
    pub ir: &'m Module,
    pub reader: Reader,
    pub names: Names,
    pub extensions: BTreeSet<&'static str>,
    /// The rules of uniformity that are turned off.
    pub diagnostics: BTreeSet<&'static str>,
    pub helpers: BTreeMap<Helper, String>,
    /// The text of each struct, and of each helper.
    pub structs: Vec<String>,
    pub functions: Vec<String>,
    declared: FxHashMap<StructId, Rc<DeclaredStruct>>,
}

pub(super) struct DeclaredStruct {
    name: String,
    pub members: Vec<String>,
}

impl<'m> Declarations<'m> {
    pub fn new(ir: &'m Module, reader: Reader) -> Self {
        let (extensions, diagnostics, helpers, structs, functions, declared) = Default::default();
        Self { ir, reader, names: Names::of_module(), extensions, diagnostics, helpers, structs, functions, declared }
    }

    /// Browsers demand the directive, and naga refuses it.
    pub fn enable_subgroups(&mut self) {
        if self.reader == Reader::Browser {
            self.extensions.insert("subgroups");
        }
    }

    pub fn ty(&mut self, ty: Type) -> String {
        let types = &self.ir.types;
        match types.kind(ty) {
            TypeKind::Scalar(kind) => self.scalar(kind),
            TypeKind::Vector(kind, length) => self.shaped(&format!("vec{length}"), kind),
            TypeKind::Matrix { row, rows } => self.shaped(&format!("mat{rows}x{}", row.lane_count()), row.lane_kind()),
            TypeKind::Array { element, length: Some(length) } => format!("array<{}, {length}>", self.ty(element)),
            TypeKind::Array { element, length: None } => format!("array<{}>", self.ty(element)),
            TypeKind::Struct(_) if types.is_atomic(ty) => format!("atomic<{}>", self.ty(types.part(ty, 0))),
            TypeKind::Struct(id) => self.structure(id).name.clone(),
            // A resource that is left in a struct is never used, but its member needs some type.
            TypeKind::Handle(_) | TypeKind::Raw(_) => "u32".into(),
            other @ (TypeKind::Void | TypeKind::Pointer(_)) => unreachable!("{other:?} is never spelled"),
        }
    }

    pub fn scalar(&mut self, kind: NumberKind) -> String {
        match kind {
            NumberKind::F16 => _ = self.extensions.insert("f16"),
            NumberKind::I16 | NumberKind::U16 => _ = self.extensions.insert("wgpu_int16"),
            _ => {}
        }
        kind.to_string()
    }

    fn shaped(&mut self, shape: &str, kind: NumberKind) -> String {
        match (self.scalar(kind), kind) {
            (_, NumberKind::F32) => format!("{shape}f"),
            (_, NumberKind::F16) => format!("{shape}h"),
            (_, NumberKind::I32) => format!("{shape}i"),
            (_, NumberKind::U32) => format!("{shape}u"),
            (scalar, _) => format!("{shape}<{scalar}>"),
        }
    }

    pub fn structure(&mut self, id: StructId) -> Rc<DeclaredStruct> {
        if let Some(known) = self.declared.get(&id) {
            return known.clone();
        }
        let source = &self.ir.types.structs[id];
        let members = Names::of_members(source.members.iter().map(|member| member.name.as_str()));
        let mut lines = Vec::new();
        for (member, name) in source.members.iter().zip(&members) {
            let alignment = member.alignment.map_or(String::new(), |alignment| format!("@align({alignment}) "));
            lines.push(format!("{alignment}{name}: {}", self.ty(member.ty)));
        }
        if lines.is_empty() {
            lines.push("unused: u32".into());
        }
        let name = self.add_struct(&source.name, &lines);
        self.declared.entry(id).or_insert(Rc::new(DeclaredStruct { name, members })).clone()
    }

    /// Returns its name.
    pub fn add_struct(&mut self, wanted: &str, members: &[String]) -> String {
        let name = self.names.unique(if wanted.is_empty() { "Unnamed" } else { wanted });
        let members: String = members.iter().map(|member| format!("    {member},\n")).collect();
        self.structs.push(format!("struct {name} {{\n{members}}}\n"));
        name
    }

    pub fn finish(self, variables: &str, entry_points: &[String]) -> String {
        let extensions = self.extensions.iter().map(|name| format!("enable {name};\n"));
        let directives: String =
            extensions.chain(self.diagnostics.iter().map(|rule| format!("diagnostic(off, {rule});\n"))).collect();
        let items = self.structs.iter().map(String::as_str).chain([variables]);
        let items = items.chain(self.functions.iter().chain(entry_points).map(String::as_str));
        let paragraphs: Vec<_> = [directives.as_str()].into_iter().chain(items).filter(|it| !it.is_empty()).collect();
        paragraphs.join("\n")
    }
}
