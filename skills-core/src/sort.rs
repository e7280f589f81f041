//! One stable sort for every element type.
//!
//! Each use of `slice::sort_by` compiles its own copy of a large algorithm. Together they were a
//! sixth of this crate's build time, which every user pays.

use std::cmp::Ordering;

/// Sorts `items`, keeping the order of equal ones.
pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let mut sources = order(items.len(), &|a, b| compare(&items[a], &items[b]));
    // Follows each cycle of the permutation, marking a place as done by pointing it at itself.
    for start in 0..items.len() {
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            items.swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

/// The indices below `length`, sorted by `compare`.
fn order(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<_> = (0..length).collect();
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_standard_stable_sort() {
        for length in 0..60 {
            let mut ours: Vec<_> = (0..length).map(|index| (index * 37 % 11, index)).collect();
            let mut standard = ours.clone();
            super::by(&mut ours, |a, b| a.0.cmp(&b.0));
            standard.sort_by_key(|pair| pair.0);
            assert_eq!(ours, standard);
        }
    }
}
