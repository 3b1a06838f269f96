//! The globals of a stage, each with whether it is live: [`list_globals`].

use ustr::Ustr;

use super::reachability::{self, Node, NodeKind};
use super::sema::{BodyPolicy, Storage};
use super::syntax::ast::{Ast, Declaration, Declarator, Item, ItemKind, TokenIndex, TokenSpan, TypeSpecifierKind};
use crate::gpu_types::Stage;

/// A part of an item that is kept or dropped as one: a whole item, or of a [separable](Item::as_separable) declaration its
/// struct or one variable.
#[derive(Clone)]
pub struct Global {
    pub item_index: usize,
    pub part: GlobalPart,
    pub liveness: Liveness,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GlobalPart {
    Item,
    Struct,
    /// The index of its declarator.
    Variable(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Liveness {
    /// A function that nothing names, which Iris removes.
    Removed,
    /// The loader gives it to the driver, and the translator does not.
    Unreachable,
    Reachable,
}

/// Splits the items of `ast` into globals, and finds which are live.
pub fn list_globals(ast: &Ast, stage: Stage, policies: &[BodyPolicy]) -> Vec<Global> {
    let mut globals = split_items(ast);
    let names: Vec<_> = globals.iter().map(|global| global.list_names(ast)).collect();
    let nodes: Vec<_> = globals.iter().zip(&names).map(|(global, names)| global.to_node(ast, stage, names)).collect();
    let is_reachable =
        reachability::find_reachable(&nodes, |index| globals[index].get_spans(ast).map(|span| &ast[span]));
    for (global, is_reachable) in globals.iter_mut().zip(is_reachable) {
        global.liveness = match policies[global.item_index] {
            BodyPolicy::Check if is_reachable => Liveness::Reachable,
            BodyPolicy::Check => Liveness::Unreachable,
            BodyPolicy::CheckRemoved | BodyPolicy::Skip => Liveness::Removed,
        };
    }
    globals
}

/// Returns the globals of `ast`, all marked as reachable.
pub fn split_items(ast: &Ast) -> Vec<Global> {
    let mut globals = Vec::with_capacity(ast.items.len());
    for (item_index, item) in ast.items.iter().enumerate() {
        let create_global = |part| Global { item_index, part, liveness: Liveness::Reachable };
        match item.as_separable() {
            Some(declaration) => {
                if matches!(declaration.ty.kind, TypeSpecifierKind::Struct { .. }) {
                    globals.push(create_global(GlobalPart::Struct));
                }
                globals.extend((0..declaration.declarators.len()).map(GlobalPart::Variable).map(create_global));
            }
            None if matches!(item.kind, ItemKind::Empty) => {}
            None => globals.push(create_global(GlobalPart::Item)),
        }
    }
    globals
}

impl Global {
    pub fn get_item<'a>(&self, ast: &'a Ast) -> &'a Item {
        &ast.items[self.item_index]
    }

    pub fn as_variable<'a>(&self, ast: &'a Ast) -> Option<(&'a Declaration, &'a Declarator)> {
        let GlobalPart::Variable(index) = self.part else { return None };
        let declaration = self.get_item(ast).as_separable()?;
        Some((declaration, &declaration.declarators[index]))
    }

    /// Returns the tokens that declare it.
    pub fn get_spans(&self, ast: &Ast) -> [TokenSpan; 4] {
        let (item, empty) = (self.get_item(ast), TokenSpan::default());
        match (self.as_variable(ast), item.as_separable()) {
            (Some((declaration, declarator)), _) => {
                let ty = &declaration.ty;
                [
                    declaration.qualifiers.span,
                    ty.get_name().map_or(empty, TokenSpan::of_token),
                    ty.dimensions.span,
                    declarator.span,
                ]
            }
            (None, Some(declaration)) => [declaration.ty.span, empty, empty, empty],
            (None, None) => [item.span, empty, empty, empty],
        }
    }

    /// Returns the name tokens of what it brings into the global scope.
    pub fn list_name_tokens(&self, ast: &Ast) -> Vec<TokenIndex> {
        let get_name = |declarator: &Declarator| declarator.name;
        match (&self.get_item(ast).kind, self.part) {
            (ItemKind::Function(function), _) => vec![function.name],
            (ItemKind::Declaration(declaration), GlobalPart::Variable(index)) => {
                vec![declaration.declarators[index].name]
            }
            (ItemKind::Declaration(declaration), GlobalPart::Struct) => Vec::from_iter(declaration.ty.get_name()),
            (ItemKind::Declaration(declaration), GlobalPart::Item) => {
                declaration.declarators.iter().map(get_name).collect()
            }
            (ItemKind::Block(block), _) if let Some(instance) = &block.instance => vec![instance.name],
            (ItemKind::Block(block), _) => {
                block.members.iter().flat_map(|member| &member.declarators).map(get_name).collect()
            }
            _ => Vec::new(),
        }
    }

    fn list_names(&self, ast: &Ast) -> Vec<Ustr> {
        self.list_name_tokens(ast).into_iter().map(|token| ast.get_text(token)).collect()
    }

    fn to_node<'a>(&self, ast: &Ast, stage: Stage, names: &'a [Ustr]) -> Node<'a> {
        let item = self.get_item(ast);
        let kind = match self.part {
            GlobalPart::Variable(_) => NodeKind::Variable,
            _ if item.as_function().is_some() => NodeKind::Function,
            _ => NodeKind::Other,
        };
        let is_output = item
            .get_qualifiers()
            .is_some_and(|qualifiers| Storage::of_global(qualifiers.set, stage) == Storage::Output);
        Node { kind, names, is_root: names.is_empty() || is_output && self.part != GlobalPart::Struct }
    }
}
