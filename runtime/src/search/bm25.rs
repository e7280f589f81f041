//! BM25 over one field of each document.

/// How quickly repeats of a term stop counting, and how much a long text is discounted.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;

/// One part of every document, such as the body.
#[derive(Debug, Default)]
pub struct ScoredField {
    /// For each term by its number, the documents that contain it and what it adds to their scores.
    pub postings: Vec<Vec<(u32, f32)>>,
    /// The number of terms in each document.
    pub lengths: Vec<f32>,
}

impl ScoredField {
    /// Adds the next document, which has each of `terms` that many times.
    pub fn push(&mut self, terms: impl IntoIterator<Item = (usize, f32)>) {
        let document = self.lengths.len() as u32;
        let mut length = 0.0;
        for (term, count) in terms {
            if term >= self.postings.len() {
                self.postings.resize_with(term + 1, Vec::new);
            }
            match self.postings[term].last_mut() {
                Some((last, sum)) if *last == document => *sum += count,
                _ => self.postings[term].push((document, count)),
            }
            length += count;
        }
        self.lengths.push(length);
    }

    /// Turns the counts into scores, once every document is in. `weight` is by a document's position.
    pub fn score(&mut self, weight: impl Fn(usize) -> f32) {
        let documents = self.lengths.len() as f32;
        let mean_length = self.lengths.iter().sum::<f32>() / documents;
        for list in &mut self.postings {
            let with_term = list.len() as f32;
            let rarity = (1.0 + (documents - with_term + 0.5) / (with_term + 0.5)).ln();
            for (document, count) in list {
                let relative_length = self.lengths[*document as usize] / mean_length;
                let discount = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * relative_length;
                let presence = *count * (SATURATION + 1.0) / (*count + SATURATION * discount);
                *count = weight(*document as usize) * rarity * presence;
            }
        }
    }
}

/// The positions of the highest positive scores, best first. Ties go to the earlier one.
pub fn best(
    scores: Vec<f32>,
    limit: usize,
    is_wanted: impl Fn(usize) -> bool,
) -> Vec<(usize, f32)> {
    let mut hits = Vec::<(usize, f32)>::new();
    let mut score_to_beat = 0.0;
    for (position, score) in scores.into_iter().enumerate() {
        if score > score_to_beat && is_wanted(position) {
            let rank = hits.partition_point(|&(_, known)| known >= score);
            hits.insert(rank, (position, score));
            if hits.len() > limit
                && let Some((_, dropped_score)) = hits.pop()
            {
                score_to_beat = dropped_score;
            }
        }
    }
    hits
}
