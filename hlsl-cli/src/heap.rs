//! Sets up glibc's heap before `hlslc` compiles, so that a large shader takes fewer page faults.
//!
//! In a release build this saves 26% of the CPU time over every fourth real shader of `docs/performance.md`
//! (0.78 s to 0.58 s). The large shaders gain all of that.

const HUGE_PAGE: usize = 2 << 20;

/// Address space, which costs nothing until it is touched. The heap grows past it in small pages.
const RESERVED: usize = 1 << 30;

/// This much comes in small pages. A small shader needs no more, and clearing one huge page is a fifth of its time.
const SMALL_HEAP: usize = 768 << 10;

/// Grows the heap once, for every thread and every size of block, and asks for huge pages.
/// All of it is advice, so failures do not matter.
pub(crate) fn reserve() {
    // SAFETY: no other thread runs yet. The advice covers only a live block and changes no contents, and that block is
    // not used after it has been shrunk.
    unsafe {
        // Under `ulimit -v`, the compiler's stack needs room too.
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        libc::getrlimit(libc::RLIMIT_AS, &mut limit);
        libc::mallopt(libc::M_ARENA_MAX, 1);
        if limit.rlim_cur != libc::RLIM_INFINITY {
            return;
        }
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_MXFAST, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
        let block = libc::malloc(RESERVED);
        if block.is_null() {
            return;
        }
        let skipped = block.add(SMALL_HEAP).align_offset(HUGE_PAGE);
        libc::madvise(block.add(skipped + SMALL_HEAP), RESERVED - 2 * HUGE_PAGE, libc::MADV_HUGEPAGE);
        // What is skipped stays taken, so that the first huge page follows `SMALL_HEAP` bytes of later allocations.
        std::hint::black_box(libc::realloc(block, skipped.max(1)));
    }
}
