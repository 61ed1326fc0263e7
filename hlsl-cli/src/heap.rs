//! A compilation is so short that growing glibc's heap, a page at a time, is a third of its cost.

const HUGE_PAGE: usize = 2 << 20;

/// Less than glibc's highest threshold for giving a block a mapping of its own.
const RESERVED: usize = 30 << 20;

/// Grows the heap once, for every thread, and asks for huge pages. All of it is advice, so failures do not matter.
pub(crate) fn reserve() {
    // SAFETY: no other thread runs yet. The advice covers only a live block and changes no contents, and that block is
    // not used after it has been shrunk.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, (RESERVED + HUGE_PAGE) as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
        let block = libc::malloc(RESERVED);
        if block.is_null() {
            return;
        }
        let before_boundary = block.align_offset(HUGE_PAGE);
        libc::madvise(block.add(before_boundary), RESERVED - HUGE_PAGE, libc::MADV_HUGEPAGE);
        // The part before the boundary stays taken, so that the next allocation starts the first huge page.
        std::hint::black_box(libc::realloc(block, before_boundary));
    }
}
