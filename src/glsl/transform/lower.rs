//! Lowers the globals of a syntax tree, with their edits, to the declarations of a translation unit.

use super::rewriter::Rewriter;
use super::unit::{Aggregate, Declaration, Function, Location, TranslationUnit, Variable};
use crate::glsl::globals::{self, Global, GlobalPart};
use crate::glsl::preprocess::{Token, lex_generated};
use crate::glsl::program::AnalyzedStage;
use crate::glsl::sema::literals::parse_literal;
use crate::glsl::sema::types::{ArraySize, Type};
use crate::glsl::sema::{Analysis, Storage, SymbolKind};
use crate::glsl::syntax::ast::{self, Declarator, Dimensions, ItemKind, TokenSpan, TypeSpecifierKind};
use crate::glsl::syntax::parse;
use crate::glsl::syntax::qualifiers::Qualifier;
use crate::gpu_types::Stage;

/// Returns what `main` can reach of `stage`, with the edits in `rewriter`.
pub fn lower_stage(stage: &AnalyzedStage, rewriter: &Rewriter<'_>) -> TranslationUnit {
    let lowerer = Lowerer { rewriter, analysis: &stage.analysis, stage: stage.get_stage() };
    let declarations = stage.iter_reachable().map(|global| lowerer.lower_global(global)).collect();
    TranslationUnit { stage: lowerer.stage, declarations }
}

/// Parses `code` that the translator adds to `stage`.
pub fn generate_declarations(code: &str, stage: Stage) -> Vec<Declaration> {
    lower_generated(lex_generated(code), stage)
}

pub fn lower_generated(tokens: Vec<Token>, stage: Stage) -> Vec<Declaration> {
    let ast = parse(tokens);
    let lowerer = Lowerer { rewriter: &Rewriter::new(&ast), analysis: &Analysis::default(), stage };
    globals::split_items(&ast).iter().map(|global| lowerer.lower_global(global)).collect()
}

struct Lowerer<'a> {
    rewriter: &'a Rewriter<'a>,
    /// Empty for generated code.
    analysis: &'a Analysis,
    stage: Stage,
}

impl Lowerer<'_> {
    fn lower_global(&self, global: &Global) -> Declaration {
        let ast = self.rewriter.ast;
        let item = global.get_item(ast);
        if let Some((declaration, declarator)) = global.as_variable(ast) {
            return Declaration::Variable(self.lower_global_variable(declaration, declarator));
        }
        if let Some(function) = item.as_function() {
            let body_start = function.body.map_or(item.span.end - 1, |body| ast[body].span.start);
            return Declaration::Function(Function {
                name: self.rewriter.get_token(function.name).text,
                header: self.rewriter.render(TokenSpan { end: body_start, ..item.span }),
                body: self.rewriter.render(TokenSpan { start: body_start, ..item.span }),
            });
        }
        let name_tokens = global.list_name_tokens(ast);
        let mut aggregate = Aggregate {
            names: name_tokens.iter().map(|name| self.rewriter.get_token(*name).text).collect(),
            storage: item
                .get_qualifiers()
                .map_or(Storage::Global, |qualifiers| Storage::of_global(qualifiers.set, self.stage)),
            members: Vec::new(),
            instance: None,
            tokens: self.rewriter.render(global.get_spans(ast)[0]),
        };
        match &item.kind {
            ItemKind::Declaration(declaration)
                if global.part == GlobalPart::Struct
                    && let TypeSpecifierKind::Struct { members, .. } = &declaration.ty.kind =>
            {
                let symbol = self.analysis.get_symbol_at(name_tokens[0]).map(|symbol| &self.analysis[symbol].kind);
                aggregate.members = self
                    .lower_members(members, if let Some(SymbolKind::Struct(ty)) = symbol { *ty } else { Type::Error });
                aggregate.storage = Storage::Global;
                aggregate.tokens.extend(lex_generated(";"));
            }
            ItemKind::Block(block)
                if block.instance.as_ref().is_none_or(|instance| instance.dimensions.sizes.is_empty()) =>
            {
                aggregate.members = self.lower_members(&block.members, Type::Error);
                aggregate.instance =
                    block.instance.as_ref().map(|instance| self.rewriter.get_token(instance.name).text);
            }
            _ => {}
        }
        Declaration::Aggregate(aggregate)
    }

    fn lower_global_variable(&self, declaration: &ast::Declaration, declarator: &Declarator) -> Variable {
        let checked = self.analysis.get_variable_at(declarator.name);
        let mut variable =
            self.lower_variable(declaration, declarator, checked.map_or(Type::Error, |checked| checked.ty));
        let ast = self.rewriter.ast;
        let mut layout = declaration.qualifiers.layout.iter();
        if let Some(entry) = layout.rfind(|entry| ast.get_text(entry.name).eq_ignore_ascii_case("location")) {
            let parse_value = || match ast[ast[entry.value?].span] {
                [literal] => Some(parse_literal(&literal.text).ok()?.value as u32),
                _ => None,
            };
            variable.location = checked
                .and_then(|checked| checked.location)
                .or_else(parse_value)
                .map_or(Location::Unknown, Location::Known);
        }
        // Some drivers accept any initializer for a global `const`, and packs rely on that.
        if checked.is_some_and(|checked| !checked.is_constant) && variable.qualifiers.remove(Qualifier::Const) {
            variable.qualifier_tokens.retain(|token| !token.is("const"));
        }
        variable
    }

    /// Lowers the members of the struct type `ty`, which gives their lengths unless it is [`Type::Error`].
    fn lower_members(&self, declarations: &[ast::Declaration], ty: Type) -> Vec<Variable> {
        let mut checked = self.analysis.types.get_struct(ty).into_iter().flat_map(|definition| &definition.members);
        let mut members = Vec::new();
        for declaration in declarations {
            for declarator in &declaration.declarators {
                members.push(self.lower_variable(
                    declaration,
                    declarator,
                    checked.next().map_or(Type::Error, |member| member.ty),
                ));
            }
        }
        members
    }

    fn lower_variable(&self, declaration: &ast::Declaration, declarator: &Declarator, ty: Type) -> Variable {
        let (rewriter, qualifiers) = (self.rewriter, &declaration.qualifiers);
        let size = self.analysis.types.get_array(ty).map(|array| array.size);
        Variable {
            storage: Storage::of_global(qualifiers.set, self.stage),
            qualifiers: qualifiers.set,
            qualifier_tokens: rewriter.render(qualifiers.span),
            location: Location::None,
            ty: rewriter.get_token(declaration.ty.get_name().unwrap_or(declaration.ty.span.start)),
            name: rewriter.get_token(declarator.name),
            dimensions: [&declarator.dimensions, &declaration.ty.dimensions]
                .into_iter()
                .flat_map(|it| self.split_dimensions(it))
                .collect(),
            length: if let Some(ArraySize::Known(length)) = size { Some(length) } else { None },
            initializer: rewriter.render(TokenSpan { start: declarator.dimensions.span.end, ..declarator.span }),
        }
    }

    fn split_dimensions(&self, dimensions: &Dimensions) -> impl Iterator<Item = Vec<Token>> {
        let mut start = dimensions.span.start;
        dimensions.sizes.iter().map(move |size| {
            let end = size.map_or(start + 2, |size| self.rewriter.ast[size].span.end + 1).min(dimensions.span.end);
            self.rewriter.render(TokenSpan { start: std::mem::replace(&mut start, end).min(end), end })
        })
    }
}
