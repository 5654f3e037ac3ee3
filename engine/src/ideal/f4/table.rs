//! A hash table that numbers exponent vectors. The hash is linear, so that of a product is a sum.

pub(super) type Id = u32;

const EMPTY: Id = Id::MAX;

pub(super) struct Table {
    vars: usize,
    exponents: Vec<u32>,
    hashes: Vec<u64>,
    /// Open addressing, at most half full.
    slots: Vec<Id>,
}

fn weight(var: usize) -> u64 {
    let z = (var as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb)
}

pub(super) fn hash(exponents: &[u32]) -> u64 {
    let parts = exponents.iter().enumerate();
    parts.fold(0, |sum, (var, &e)| {
        sum.wrapping_add(weight(var).wrapping_mul(e.into()))
    })
}

/// A divisor's bits are among those of its multiple, which settles most tests at once.
pub(super) fn mask(exponents: &[u32]) -> u64 {
    let width = (64 / exponents.len()).clamp(1, 16);
    exponents.iter().enumerate().fold(0, |mask, (var, &e)| {
        mask | ((1 << width.min(e as usize)) - 1) << (var * width % 64)
    })
}

impl Table {
    pub fn new(vars: usize) -> Self {
        Self {
            vars,
            exponents: Vec::new(),
            hashes: Vec::new(),
            slots: vec![EMPTY; 64],
        }
    }

    pub fn len(&self) -> usize {
        self.hashes.len()
    }

    pub fn get(&self, id: Id) -> &[u32] {
        &self.exponents[id as usize * self.vars..][..self.vars]
    }

    pub fn hash_of(&self, id: Id) -> u64 {
        self.hashes[id as usize]
    }

    pub fn degree(&self, id: Id) -> u32 {
        self.get(id).iter().sum()
    }

    pub fn insert(&mut self, exponents: &[u32]) -> Id {
        self.insert_with(hash(exponents), exponents.iter().copied())
    }

    /// `hash` is the sum of the hashes of the two.
    #[inline]
    pub fn insert_product(&mut self, a: &[u32], b: &[u32], hash: u64) -> Id {
        self.insert_with(hash, a.iter().zip(b).map(|(a, b)| a + b))
    }

    #[inline]
    fn insert_with(&mut self, hash: u64, exponents: impl Iterator<Item = u32> + Clone) -> Id {
        let mut slot = self.first_slot(hash);
        while self.slots[slot] != EMPTY {
            let id = self.slots[slot];
            if self.hash_of(id) == hash {
                let pairs = self.get(id).iter().zip(exponents.clone());
                if pairs.fold(0, |differ, (a, b)| differ | (a ^ b)) == 0 {
                    return id;
                }
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        let id = self.len() as Id;
        self.slots[slot] = id;
        self.hashes.push(hash);
        self.exponents.extend(exponents);
        if 2 * self.len() > self.slots.len() {
            self.grow();
        }
        id
    }

    fn first_slot(&self, hash: u64) -> usize {
        (hash >> 32) as usize & (self.slots.len() - 1)
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![EMPTY; 4 * self.slots.len()];
        for id in 0..self.len() as Id {
            let mut slot = self.first_slot(self.hash_of(id));
            while self.slots[slot] != EMPTY {
                slot = (slot + 1) & (self.slots.len() - 1);
            }
            self.slots[slot] = id;
        }
    }
}
