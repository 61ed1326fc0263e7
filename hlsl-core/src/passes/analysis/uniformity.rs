//! Finds which values and which points of control flow are the same for a whole workgroup, as WGSL would.
//!
//! The graph follows that of the WGSL specification, section "Uniformity", and errs on the same side. An edge leads
//! from a value or a point of control flow to one that must be uniform for it to be.
//!
//! It differs in one way. WGSL takes whatever is loaded from writable memory to differ between invocations. Here such a
//! load is as uniform as its address, and is listed so that a pass can make it so.

use spirv::BuiltIn;

use crate::gpu::resource::Access;
use crate::ir::{Convergence, Function, Global, Handle, ImageOpKind, InstId, Label, Module, Op, Space, Value};

/// The nodes are the instructions, then the locals, then the points of control flow.
pub(crate) struct Graph<'f> {
    module: &'f Module,
    function: &'f Function,
    pub edges: Vec<Vec<usize>>,
    /// The instructions whose results may differ between invocations, whatever their operands are.
    sources: Vec<InstId>,
    /// The loads that are uniform only once they are rewritten.
    pub shared_loads: Vec<InstId>,
    /// Each barrier, with the control flow that reaches it.
    pub barriers: Vec<(InstId, usize)>,
    /// Each `If`, with the control flow that reaches it.
    pub branches: Vec<(InstId, usize)>,
    /// The constructs that are open, outermost first.
    open: Vec<Label>,
}

/// How a region ends.
struct End {
    control: usize,
    /// How many constructs lie around the outermost target of its exits, counting that one. It is 0 for a return.
    outermost_exit: usize,
}

impl<'f> Graph<'f> {
    pub fn of(module: &'f Module, function: &'f Function) -> Self {
        let edges = vec![Vec::new(); function.insts.len() + function.locals.len()];
        let (sources, shared_loads, barriers, branches, open) = Default::default();
        let mut graph = Self { module, function, edges, sources, shared_loads, barriers, branches, open };
        let start = graph.point(&[]);
        graph.region(&function.body, start);
        graph
    }

    fn point(&mut self, edges: &[usize]) -> usize {
        self.edges.push(edges.to_vec());
        self.edges.len() - 1
    }

    fn node(&self, value: Value) -> Option<usize> {
        match value {
            Value::Inst(inst) => Some(inst.0 as usize),
            _ => None,
        }
    }

    /// The node for the contents of the local that `pointer` points into, if it does.
    fn local(&self, pointer: Value) -> Option<usize> {
        let Value::Local(local) = self.function.root(pointer) else { return None };
        Some(self.function.insts.len() + local.0 as usize)
    }

    fn region(&mut self, region: &[InstId], control: usize) -> End {
        let mut end = End { control, outermost_exit: usize::MAX };
        for &inst in region {
            let (node, operands) = (inst.0 as usize, self.function.operands(inst));
            self.edges[node] = operands.iter().filter_map(|&it| self.node(it)).chain([end.control]).collect();
            for (phi, &operand) in self.function.receivers(inst).iter().zip(operands) {
                let edges = self.node(operand).into_iter().chain([end.control]);
                self.edges[phi.0 as usize].extend(edges);
            }
            match self.function.insts[inst].op {
                Op::If(label) | Op::Switch(label) | Op::Block(label) | Op::Loop(label) => {
                    let inner = self.construct(inst, label, end.control);
                    end = End { control: inner.control, outermost_exit: end.outermost_exit.min(inner.outermost_exit) };
                }
                Op::Exit(label) => {
                    let depth = self.open.iter().rposition(|&open| open == label).expect("an open construct") + 1;
                    end.outermost_exit = end.outermost_exit.min(depth);
                }
                Op::Return | Op::Terminate(_) => end.outermost_exit = 0,
                Op::Barrier(_) => self.barriers.push((inst, end.control)),
                Op::Store => self.local(operands[0]).into_iter().for_each(|local| self.edges[local].push(node)),
                _ => self.classify(inst),
            }
        }
        end
    }

    /// Control flow comes together again after a construct, unless something in it leaves one further out.
    fn construct(&mut self, head: InstId, label: Label, before: usize) -> End {
        let is_loop = matches!(self.function.insts[head].op, Op::Loop(_));
        let start = self.point(&[if is_loop { before } else { head.0 as usize }]);
        if let Op::If(_) = self.function.insts[head].op {
            self.branches.push((head, before));
        }
        self.open.push(label);
        let (mut ends, mut outermost_exit) = (Vec::new(), usize::MAX);
        for region in &self.function.constructs[label].regions {
            let end = self.region(region, start);
            ends.push(end.control);
            outermost_exit = outermost_exit.min(end.outermost_exit);
        }
        if is_loop {
            self.edges[start].extend(&ends);
        }
        self.open.pop();
        let control = if outermost_exit > self.open.len() { before } else { self.point(&ends) };
        End { control, outermost_exit }
    }

    fn classify(&mut self, inst: InstId) {
        let (module, function, op) = (self.module, self.function, self.function.insts[inst].op);
        let Some(&first) = function.operands(inst).first() else { return };
        if let (Op::Load, Some(local)) = (op, self.local(first)) {
            return self.edges[inst.0 as usize].push(local);
        }
        let global = function.global_behind(first).map(|id| &module.globals[id]);
        let is_writable = |global: &Global| match module.types.as_handle(module.types.innermost(global.ty)) {
            Some(Handle::Buffer { kind, .. }) => kind.is_writable(),
            Some(Handle::Image { kind, .. }) => kind.access != Access::Read,
            _ => matches!(global.space, Space::Workgroup | Space::TaskPayload),
        };
        let reads = op == Op::Load || matches!(op, Op::Image(image) if image.kind == ImageOpKind::Load);
        let differs = match global.map(|global| &global.space).filter(|_| reads) {
            Some(Space::Input(input)) => !matches!(
                input.builtin,
                Some(BuiltIn::WorkgroupId | BuiltIn::NumWorkgroups | BuiltIn::SubgroupSize | BuiltIn::NumSubgroups)
            ),
            Some(Space::DebugCopy | Space::Private | Space::Output(_)) => true,
            _ if op == Op::UniformLoad => false,
            _ => matches!(op, Op::Atomic(_) | Op::RayQuery(_)) || op.signature().convergence != Convergence::None,
        };
        if differs {
            self.sources.push(inst);
        } else if reads && global.is_some_and(is_writable) {
            self.shared_loads.push(inst);
        }
    }

    /// For each node, a source of difference that it depends on, if there is one.
    pub fn causes(&self) -> Vec<Option<InstId>> {
        let mut dependents = vec![Vec::new(); self.edges.len()];
        for (node, edges) in self.edges.iter().enumerate() {
            edges.iter().for_each(|&needed| dependents[needed].push(node));
        }
        let mut causes = vec![None; self.edges.len()];
        let mut pending: Vec<_> = self.sources.iter().map(|&source| (source.0 as usize, source)).collect();
        while let Some((node, cause)) = pending.pop() {
            if causes[node].is_none() {
                causes[node] = Some(cause);
                pending.extend(dependents[node].iter().map(|&dependent| (dependent, cause)));
            }
        }
        causes
    }
}
