//! A quick first test of whether an id is among many.

use crate::formats::language::Id;

/// A set of ids that may also hold a few which were never put in: a Bloom filter with one bit for each.
pub struct Filter(Vec<u64>);

impl Filter {
    /// `room` is about how many ids there are.
    pub fn of(ids: impl Iterator<Item = Id>, room: usize) -> Self {
        let mut filter = Self(vec![0; (room / 4).next_power_of_two()]);
        ids.for_each(|id| {
            let (word, bit) = filter.place(id);
            filter.0[word] |= bit;
        });
        filter
    }

    /// The ids that are in both. They were given the same room.
    pub fn and(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= other);
        self
    }

    pub fn holds(&self, id: Id) -> bool {
        let (word, bit) = self.place(id);
        self.0[word] & bit != 0
    }

    fn place(&self, id: Id) -> (usize, u64) {
        ((id >> 6) as usize & (self.0.len() - 1), 1 << (id & 63))
    }
}
