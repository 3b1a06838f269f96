//! Finds the global declarations that `main` can reach: [`find_reachable`].
//!
//! It follows names and not symbols, so it keeps every overload of a function, and works on code that has errors.

use ustr::{Ustr, UstrMap, UstrSet};

use super::preprocess::Token;

/// A function, one variable, a struct or a block.
pub struct Node<'a> {
    pub kind: NodeKind,
    pub names: &'a [Ustr],
    /// Outputs, and whatever is not understood, are kept even if nothing names them.
    pub is_root: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NodeKind {
    Function,
    Variable,
    Other,
}

/// Returns whether each of `nodes` is reachable. `get_tokens` returns the parts of the node at an index. With no `main`,
/// all are reachable.
pub fn find_reachable<'t, Parts: IntoIterator<Item = &'t [Token]>>(
    nodes: &[Node<'_>],
    get_tokens: impl Fn(usize) -> Parts,
) -> Vec<bool> {
    let mut indices_by_name = UstrMap::<Vec<usize>>::with_capacity_and_hasher(nodes.len(), Default::default());
    for (index, node) in nodes.iter().enumerate() {
        for name in node.names {
            indices_by_name.entry(*name).or_default().push(index);
        }
    }
    let Some(mains) = indices_by_name.get(&"main".into()) else { return vec![true; nodes.len()] };
    let mut pending: Vec<_> =
        (0..nodes.len()).filter(|index| nodes[*index].is_root).chain(mains.iter().copied()).collect();
    let mut is_reachable = vec![false; nodes.len()];
    // A variable may share its name with a function, so a name is followed once as a callee and once as a value.
    let mut followed = [UstrSet::default(), UstrSet::default()];
    while let Some(index) = pending.pop() {
        if std::mem::replace(&mut is_reachable[index], true) {
            continue;
        }
        for tokens in get_tokens(index) {
            for (position, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_identifier()) {
                let Some(named) = indices_by_name.get(&token.text) else { continue };
                let is_callee = tokens.get(position + 1).is_some_and(|next| next.is("("));
                if followed[usize::from(is_callee)].insert(token.text) {
                    let excluded = if is_callee { NodeKind::Variable } else { NodeKind::Function };
                    pending.extend(named.iter().filter(|index| nodes[**index].kind != excluded));
                }
            }
        }
    }
    is_reachable
}
