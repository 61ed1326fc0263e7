//! Collects sets and push constants, and lends their memory to the interpreter for one run.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::string::String;
use std::vec::Vec;

use hlsl_cpu::{Descriptor, Error, Kernel, Resources, Settings, Span};

use super::memory::{self, Memory};
use super::{Bytes, Cpu, Image, Sampler};
use crate::backend::Handle;
use crate::dimension::Dimension;
use crate::layout::Binding;
use crate::resources::DescriptorSet;

#[derive(Clone, Default)]
pub(super) struct Bindings {
    /// By set and binding.
    bound: BTreeMap<[u32; 2], Vec<Bound>>,
    pub push_constants: Option<Vec<u8>>,
}

#[derive(Clone, Default)]
struct Bound {
    bytes: Option<Bytes>,
    image: Option<hlsl_cpu::Image>,
    sampler: Option<Sampler>,
    /// Why it does not fit its binding, if it does not.
    misfit: Option<String>,
}

impl Bound {
    fn image(binding: &Binding, image: &Image) -> Self {
        let hlsl_cpu::Image { size: [width, height, depth], layers, .. } = image.layout;
        let need = match binding.image.map(|it| it.dimension) {
            Some(Dimension::D1 | Dimension::D1Array | Dimension::Buffer) if (height, depth) != (1, 1) => {
                Some("one dimension")
            }
            Some(Dimension::Cube | Dimension::CubeArray) if width != height || layers % 6 != 0 => {
                Some("six square layers for each cube")
            }
            None | Some(Dimension::D3) => None,
            Some(_) => (depth != 1).then_some("two dimensions"),
        };
        let misfit = need.map(|need| std::format!("`{}` needs an image with {need}", binding.name));
        Self { bytes: Some(image.bytes.clone()), image: Some(image.layout), sampler: None, misfit }
    }

    fn with_sampler(self, binding: &Binding, sampler: &Sampler) -> Self {
        let lacks_test = binding.comparison && sampler.compare.is_none();
        let misfit = lacks_test.then(|| std::format!("`{}` needs a sampler that compares", binding.name));
        Self { sampler: Some(*sampler), misfit: self.misfit.or(misfit), ..self }
    }
}

impl Bindings {
    /// Takes the place of any earlier set of its number.
    pub fn set<S: DescriptorSet<Backend = Cpu>>(&mut self, set: &S) {
        self.bound.retain(|[index, _], _| *index != S::INDEX);
        set.visit(|binding, descriptor| {
            self.bound.entry([S::INDEX, binding.binding]).or_default().push(match descriptor.handle {
                Handle::Buffer(bytes) => Bound { bytes: Some(bytes.clone()), ..Bound::default() },
                Handle::Image(image) | Handle::TexelBuffer(image) => Bound::image(binding, image),
                Handle::Sampler(sampler) => Bound::default().with_sampler(binding, sampler),
                Handle::Combined(image, sampler) => Bound::image(binding, image).with_sampler(binding, sampler),
                Handle::AccelerationStructure(()) => Bound::default(),
            });
        });
    }

    /// Runs a kernel on these, and on the memories that `resources` has already. Returns what it printed.
    pub fn run(
        &self,
        kernel: &Kernel,
        groups: [u32; 3],
        settings: &Settings,
        resources: &mut Resources,
    ) -> Result<Vec<String>, Error> {
        if let Some(misfit) = self.bound.values().flatten().find_map(|it| it.misfit.as_deref()) {
            return Err(Error::refusal(misfit));
        }
        let mut loan = Loan { resources, lent: HashMap::new() };
        for memory in memory::addressed() {
            loan.index_of(&memory);
        }
        for (&slot, elements) in &self.bound {
            let descriptors = elements.iter().map(|it| loan.descriptor(it)).collect();
            loan.resources.bindings.insert(slot, descriptors);
        }
        if let Some(bytes) = &self.push_constants {
            let bytes = Some(loan.resources.add(bytes.clone()));
            loan.resources.push_constants = Some(Descriptor { bytes, ..Descriptor::default() });
        }
        let mut printed = Vec::new();
        kernel.run(groups, loan.resources, settings, &mut |text| {
            // Only this macro's output is captured by the test harness.
            std::println!("{}", text.strip_suffix('\n').unwrap_or(text));
            printed.push(text.into());
        })?;
        Ok(printed)
    }
}

/// Memories whose bytes have been moved into `resources`. They go back when this is dropped.
struct Loan<'a> {
    resources: &'a mut Resources,
    /// Each with its index there.
    lent: HashMap<*const Memory, (Rc<Memory>, usize)>,
}

impl Loan<'_> {
    fn index_of(&mut self, memory: &Rc<Memory>) -> usize {
        let memories = &mut self.resources.memories;
        let lend = || {
            memories.push(hlsl_cpu::Memory { bytes: memory.bytes.take(), address: memory.address.get().copied() });
            (memory.clone(), memories.len() - 1)
        };
        self.lent.entry(Rc::as_ptr(memory)).or_insert_with(lend).1
    }

    fn descriptor(&mut self, bound: &Bound) -> Descriptor {
        let span =
            |it: &Bytes| Span { memory: self.index_of(&it.memory), start: it.range.start, length: it.range.len() };
        Descriptor { bytes: bound.bytes.as_ref().map(span), image: bound.image, sampler: bound.sampler }
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        for (memory, index) in self.lent.values() {
            memory.bytes.replace(std::mem::take(&mut self.resources.memories[*index].bytes));
        }
    }
}
