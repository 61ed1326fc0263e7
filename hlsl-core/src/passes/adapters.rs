//! The passes that do not take a [`Context`] yet.

use super::target::wgpu;
use super::{Context, Outcome, legalize, target};
use crate::gpu::raw::ExecutionMode;

pub(super) fn mesh_outputs(it: &mut Context) -> Outcome {
    legalize::mesh_outputs::run(it.module, &mut it.function, it.reports);
    it.pending.simplify = true;
    Ok(true)
}

pub(super) fn check_mesh_counts(it: &mut Context) -> Outcome {
    legalize::mesh_outputs::check_counts(
        it.module,
        &it.function,
        &it.module.entry_points[it.entry_index()],
        it.reports,
    );
    Ok(false)
}

fn add(it: &mut Context, mode: Option<spirv::ExecutionMode>) -> Outcome {
    let index = it.entry_index();
    it.module.entry_points[index].modes.extend(mode.map(|mode| ExecutionMode { mode, literals: Vec::new() }));
    Ok(mode.is_some())
}

pub(super) fn check_stage(it: &mut Context) -> Outcome {
    let mode =
        legalize::check_stage::run(it.module, &it.function, &it.module.entry_points[it.entry_index()], it.reports);
    add(it, mode)
}

pub(super) fn interlock(it: &mut Context) -> Outcome {
    let index = it.entry_index();
    let mode = target::interlock::run(it.module, &mut it.function, &it.module.entry_points[index]);
    add(it, mode)
}

pub(super) fn dynamic_quad_reads(it: &mut Context) -> Outcome {
    target::dynamic_quad_reads::run(it.module, &mut it.function);
    Ok(true)
}

pub(super) use wgpu::{check_support, naga_operations, unused_buffers, wgpu_buffers};
