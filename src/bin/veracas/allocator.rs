//! The system's allocator, counting each thread's live bytes, which a call's budget reads.

#![allow(unsafe_code, reason = "an allocator can be written in no other way")]

use std::alloc::{GlobalAlloc, Layout, System};

use veracas_numeric::budget::note_allocation;

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each method passes its arguments to `System` unchanged, and returns what that returns.
// `note_allocation` only updates a thread-local integer: it neither allocates nor unwinds.
// A size is at most `isize::MAX`, so the casts are exact.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note_allocation(layout.size() as i64);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note_allocation(layout.size() as i64);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        note_allocation(-(layout.size() as i64));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note_allocation(size as i64 - layout.size() as i64);
        unsafe { System.realloc(pointer, layout, size) }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use veracas_numeric::{Budget, Exhausted};

    #[test]
    fn a_budget_sees_what_is_live() {
        let budget = Budget::new(Duration::MAX, 1000, Arc::default());
        let mut bytes = std::hint::black_box(vec![0u8; 600]);
        assert_eq!(budget.poll(), Ok(()));
        bytes.reserve_exact(600);
        assert_eq!(budget.poll(), Err(Exhausted::Memory));
        drop(std::hint::black_box(bytes));
        assert_eq!(budget.require(1000), Ok(()));
    }
}
