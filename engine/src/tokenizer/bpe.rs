use alloc::vec::Vec;

use super::Token;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Merge {
    pub(crate) pair: (Token, Token),
    pub(crate) rank: i32,
    pub(crate) result: Token,
}

/// Replaces the adjacent pair of lowest rank, everywhere, until no pair has a merge.
pub(super) fn merge_all(
    mut tokens: Vec<Token>,
    find: &dyn Fn((Token, Token)) -> Option<Merge>,
) -> Vec<Token> {
    let merge_for = |pair: &[Token]| find((pair[0], pair[1]));
    while let Some(merge) = tokens.windows(2).filter_map(merge_for).min_by_key(|m| m.rank) {
        let (mut read, mut written) = (0, 0);
        while read < tokens.len() {
            let merges_here = tokens[read..].starts_with(&[merge.pair.0, merge.pair.1]);
            tokens[written] = if merges_here { merge.result } else { tokens[read] };
            read += if merges_here { 2 } else { 1 };
            written += 1;
        }
        tokens.truncate(written);
    }
    tokens
}
