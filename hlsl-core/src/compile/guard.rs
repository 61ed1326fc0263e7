//! Runs a compilation on a stack that holds every nesting limit, and turns a panic into a diagnostic.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::{io, thread};

use super::output::{Output, internal_error};
use crate::base::limits;

const THREAD_NAME: &str = "hlsl-compiler";

thread_local! {
    static LAST_PANIC: Cell<String> = const { Cell::new(String::new()) };
}

pub(super) fn run<T: Send>(work: impl FnOnce() -> Output<T> + Send) -> Output<T> {
    let mut output = None;
    match on_own_thread(Box::new(|| output = Some(catch(work)))) {
        Ok(()) => output.unwrap_or_else(|| internal_error("its thread ended early")),
        Err(error) => internal_error(&format!("cannot start a thread: {error}")),
    }
}

fn on_own_thread(work: Box<dyn FnOnce() + Send + '_>) -> io::Result<()> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);
    thread::scope(|scope| builder().spawn_scoped(scope, work).map(|compiler| drop(compiler.join())))
}

/// Calls `work` on this thread, which [`run`] has started, and on as many of `helpers` more as can be had.
pub(super) fn share(helpers: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        for _ in 0..helpers {
            drop(builder().spawn_scoped(scope, work));
        }
        work();
    });
}

/// For the threads of [`run`] and [`share`].
pub(super) fn catch<T>(work: impl FnOnce() -> Output<T>) -> Output<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| internal_error(&LAST_PANIC.take()))
}

fn builder() -> thread::Builder {
    thread::Builder::new().name(THREAD_NAME.into()).stack_size(limits::STACK_BYTES)
}

/// Only a hook learns where a panic happened, or can keep it from being printed. Other threads' pass through.
fn install_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if thread::current().name() != Some(THREAD_NAME) {
            return previous(info);
        }
        let payload = info.payload();
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        let place = info.location().map_or(String::new(), |at| format!(" (in {}, line {})", at.file(), at.line()));
        LAST_PANIC.set(format!("{}{place}", text.unwrap_or("a panic")));
    }));
}

#[cfg(test)]
mod tests {
    use super::run;
    use crate::base::diagnostic::Severity;

    #[test]
    fn a_panic_becomes_one_diagnostic_that_says_where() {
        let output = run::<()>(|| panic!("lost a handle"));
        let [diagnostic] = &output.diagnostics[..] else { panic!("{:?}", output.diagnostics) };
        assert_eq!(diagnostic.severity, Severity::Internal);
        assert!(diagnostic.message.starts_with("internal compiler error: lost a handle (in "));
        assert!(diagnostic.message.contains("guard.rs"));
    }
}
