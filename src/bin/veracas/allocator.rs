//! The system's allocator, counting each thread's live bytes, which a call's budget reads.
//!
//! Each thread keeps some of the small blocks that it frees. Algebra makes and drops them by the
//! thousand, and going to the system for each took a sixth of a call's time.

#![allow(unsafe_code, reason = "an allocator can be written in no other way")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;

use veracas_numeric::budget::note_allocation;

/// Small blocks have a multiple of this as their size, and this alignment.
const GRAIN: usize = 16;
const CLASSES: usize = 32;
/// For each size, so a thread keeps at most 1 MiB.
const MOST_BYTES_KEPT: usize = 32 << 10;

/// Free blocks of one size, each of which begins with a pointer to the next.
struct Spares {
    first: Cell<*mut u8>,
    /// How many more bytes may be kept. It is 0 before a thread opens its lists, and after it ends.
    room: Cell<usize>,
}

/// Gives a thread's blocks back when it ends.
struct Closer;

thread_local! {
    static SPARES: [Spares; CLASSES] = const {
        [const { Spares { first: Cell::new(null_mut()), room: Cell::new(0) } }; CLASSES]
    };
    static IS_OPENED: Cell<bool> = const { Cell::new(false) };
    static CLOSER: Closer = const { Closer };
}

#[inline]
fn class_of(layout: Layout) -> Option<usize> {
    let class = layout.size().wrapping_sub(1) / GRAIN;
    (class < CLASSES && layout.align() <= GRAIN).then_some(class)
}

#[inline]
fn layout_of(class: usize) -> Layout {
    // SAFETY: `GRAIN` is a power of two, and the size is small.
    unsafe { Layout::from_size_align_unchecked((class + 1) * GRAIN, GRAIN) }
}

#[inline]
fn take(class: usize) -> Option<*mut u8> {
    SPARES.with(|lists| {
        let Spares { first, room } = &lists[class];
        let block = Some(first.get()).filter(|block| !block.is_null())?;
        // SAFETY: `keep` wrote a pointer there, and nothing else has the block.
        first.set(unsafe { block.cast::<*mut u8>().read() });
        room.set(room.get() + layout_of(class).size());
        Some(block)
    })
}

/// # Safety
///
/// `block` is from `System`, has the layout of `class`, and is used no more.
#[inline]
unsafe fn keep(block: *mut u8, class: usize) {
    SPARES.with(|lists| {
        let Spares { first, room } = &lists[class];
        let Some(rest) = room.get().checked_sub(layout_of(class).size()) else {
            unsafe { System.dealloc(block, layout_of(class)) };
            return open();
        };
        unsafe { block.cast::<*mut u8>().write(first.replace(block)) };
        room.set(rest);
    });
}

#[inline(never)]
fn open() {
    // Registering the closer may allocate, so the flag is set first.
    if !IS_OPENED.replace(true) && CLOSER.try_with(|_| ()).is_ok() {
        SPARES.with(|lists| lists.iter().for_each(|list| list.room.set(MOST_BYTES_KEPT)));
    }
}

impl Drop for Closer {
    fn drop(&mut self) {
        for class in 0..CLASSES {
            while let Some(block) = take(class) {
                // SAFETY: as `keep` required.
                unsafe { System.dealloc(block, layout_of(class)) };
            }
            SPARES.with(|lists| lists[class].room.set(0));
        }
    }
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every block comes from `System`, and goes back with the layout it was made with: that of
// its class if it is small, and else the caller's. Nothing here unwinds. A size is at most
// `isize::MAX`, so the casts are exact.
unsafe impl GlobalAlloc for Counting {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note_allocation(layout.size() as i64);
        match class_of(layout) {
            Some(class) => take(class).unwrap_or_else(|| unsafe { System.alloc(layout_of(class)) }),
            None => unsafe { System.alloc(layout) },
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if class_of(layout).is_none() {
            note_allocation(layout.size() as i64);
            return unsafe { System.alloc_zeroed(layout) };
        }
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        note_allocation(-(layout.size() as i64));
        match class_of(layout) {
            Some(class) => unsafe { keep(block, class) },
            None => unsafe { System.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        // The caller promises that this layout is valid.
        let new = unsafe { Layout::from_size_align_unchecked(size, old.align()) };
        if class_of(old) == class_of(new) {
            note_allocation(size as i64 - old.size() as i64);
            return match class_of(old) {
                Some(_) => block,
                None => unsafe { System.realloc(block, old, size) },
            };
        }
        let moved = unsafe { self.alloc(new) };
        if !moved.is_null() {
            unsafe {
                moved.copy_from_nonoverlapping(block, size.min(old.size()));
                self.dealloc(block, old);
            }
        }
        moved
    }
}

/// Has glibc share this many arenas, at least one, among all threads.
pub fn limit_arenas(count: u64) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        const M_ARENA_MAX: i32 = -8;
        // SAFETY: that is its signature, and it takes any values.
        unsafe extern "C" {
            safe fn mallopt(parameter: i32, value: i32) -> i32;
        }
        mallopt(M_ARENA_MAX, count.clamp(1, 1024) as i32);
    }
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    let _ = count;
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

    #[test]
    fn blocks_keep_their_contents_across_sizes_and_threads() {
        let grown = |length: usize| {
            let mut bytes = Vec::new();
            for place in 0..length {
                bytes.reserve_exact(1);
                bytes.push(place as u8);
            }
            bytes
        };
        let made = std::thread::spawn(move || (0..700).map(grown).collect::<Vec<_>>());
        for (length, mut bytes) in made.join().unwrap().into_iter().enumerate() {
            bytes.truncate(length / 2);
            bytes.shrink_to_fit();
            assert!(
                bytes
                    .into_iter()
                    .eq((0..length / 2).map(|place| place as u8))
            );
            assert!(vec![0u8; length / 2].iter().all(|byte| *byte == 0));
        }
    }
}
