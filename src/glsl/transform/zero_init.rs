//! Starts variables at zero.
//!
//! A variable that is read before it is written is zero on the common drivers, and packs rely on that. Under Mesa its value
//! is undefined, and can turn a whole image black.

use std::fmt::Write;

use ustr::{Ustr, UstrMap};

use super::PREFIX;
use super::lower::generate_declarations;
use super::rewriter::{Rewriter, generate_tokens};
use super::unit::{Declaration, TranslationUnit, Variable};
use crate::glsl::globals::GlobalPart;
use crate::glsl::program::AnalyzedStage;
use crate::glsl::sema::types::{ArraySize, Type};
use crate::glsl::sema::{Storage, SymbolKind, keywords};
use crate::glsl::syntax::ast::{self, Function, StatementKind, TypeSpecifierKind};
use crate::glsl::syntax::qualifiers::Qualifier;
use crate::gpu_types::Stage;

/// The longest array that a struct may hold and still be zeroed.
const MAX_MEMBER_LENGTH: u32 = 64;

/// The global structs that have a zero value.
pub struct ZeroValues {
    /// By the struct's name: its type, and the arguments of its constructor.
    structs: UstrMap<(Type, String)>,
}

impl ZeroValues {
    pub fn collect(stage: &AnalyzedStage, rewriter: &Rewriter<'_>) -> Self {
        let mut zeros = Self { structs: UstrMap::default() };
        for global in stage.iter_reachable().filter(|global| global.part == GlobalPart::Struct) {
            if let Some(declaration) = global.get_item(&stage.ast).as_separable()
                && let TypeSpecifierKind::Struct { name: Some(name), members } = &declaration.ty.kind
                && let Some(symbol) = stage.analysis.get_symbol_at(*name)
                && let SymbolKind::Struct(ty) = stage.analysis[symbol].kind
                && let Some(arguments) = zeros.format_members(stage, rewriter, ty, members)
            {
                zeros.structs.insert(rewriter.get_token(*name).text, (ty, arguments));
            }
        }
        zeros
    }

    /// Initializes each scalar, vector, matrix and struct local that has no initializer, and each `out` parameter.
    pub fn initialize_locals(&self, stage: &AnalyzedStage, rewriter: &mut Rewriter<'_>) {
        for item in stage.iter_reachable_functions() {
            for statement in item.iter_statements() {
                if let StatementKind::Declaration(declaration) = &stage.ast[statement].kind {
                    self.initialize_declaration(stage, declaration, rewriter);
                }
            }
            if let Some(function) = item.as_function() {
                self.initialize_out_parameters(stage, function, rewriter);
            }
        }
    }

    /// Declares the zero of each struct, and initializes each private global that has no initializer.
    pub fn initialize_globals(&self, unit: &mut TranslationUnit) {
        for mut declaration in std::mem::take(&mut unit.declarations) {
            let mut constant = String::new();
            match &mut declaration {
                Declaration::Aggregate(aggregate)
                    if let [name] = aggregate.names[..]
                        && let Some((_, arguments)) = self.structs.get(&name) =>
                {
                    constant = format!("const {name} {PREFIX}zero_{name} = {name}({arguments});");
                }
                Declaration::Variable(variable)
                    if is_uninitialized_global(variable)
                        && let Some(value) = self.format_value(variable.ty.text) =>
                {
                    variable.initializer = generate_tokens(&format!("= {value}"));
                }
                _ => {}
            }
            unit.declarations.push(declaration);
            if !constant.is_empty() {
                unit.declarations.extend(generate_declarations(&constant, unit.stage));
            }
        }
    }

    /// Begins `main` by zeroing each output that the stage names.
    pub fn initialize_outputs(&self, unit: &mut TranslationUnit) {
        // The invocations of a tessellation control stage share their outputs.
        if unit.stage == Stage::TessControl {
            return;
        }
        let referenced = unit.collect_referenced_names();
        let mut statements = String::new();
        let mut assign = |prefix: &str, output: &Variable| {
            if !output.name.text.starts_with("gl_") && output.dimensions.iter().all(|brackets| brackets.len() > 2) {
                statements += &self.format_assignment(
                    &format!("{prefix}{}", output.name.text),
                    output.ty.text,
                    output.dimensions.len(),
                );
            }
        };
        for declaration in unit.declarations.iter().filter(|declaration| declaration.get_storage() == Storage::Output) {
            match declaration {
                Declaration::Variable(output) if referenced.contains(&output.name.text) => assign("", output),
                Declaration::Aggregate(block) => {
                    let prefix = block.instance.map_or(String::new(), |instance| format!("{instance}."));
                    block.members.iter().for_each(|member| assign(&prefix, member));
                }
                _ => {}
            }
        }
        unit.prepend_to_main(&statements);
    }

    fn initialize_declaration(
        &self,
        stage: &AnalyzedStage,
        declaration: &ast::Declaration,
        rewriter: &mut Rewriter<'_>,
    ) {
        let type_name = rewriter.get_token(declaration.ty.span.start).text;
        for declarator in declaration.declarators.iter().filter(|declarator| declarator.initializer.is_none()) {
            if let Some(variable) = stage.analysis.get_variable_at(declarator.name)
                && !variable.is_read_only
                && self.has_zero(type_name, variable.ty)
                && let Some(value) = self.format_value(type_name)
            {
                rewriter.insert_after(declarator.name, generate_tokens(&format!("= {value}")));
            }
        }
    }

    fn initialize_out_parameters(&self, stage: &AnalyzedStage, function: &Function, rewriter: &mut Rewriter<'_>) {
        let Some(body) = function.body else { return };
        let is_output = |parameter: &&ast::Declaration| parameter.qualifiers.set & Qualifier::STORAGE == Qualifier::Out;
        for parameter in function.parameters.iter().filter(is_output) {
            let Some(declarator) = parameter.declarators.first() else { continue };
            let [type_name, name] =
                [parameter.ty.span.start, declarator.name].map(|token| rewriter.get_token(token).text);
            let dimension_count = parameter.ty.dimensions.sizes.len() + declarator.dimensions.sizes.len();
            let mut statement = generate_tokens(&self.format_assignment(&name, type_name, dimension_count));
            for token in statement.iter_mut().filter(|token| token.text == name) {
                token.kind = rewriter.get_token(declarator.name).kind;
            }
            rewriter.insert_after(stage.ast[body].span.start, statement);
        }
    }

    /// Whether `ty` is the numeric type or the global struct that is called `type_name`, and not an array or a local struct.
    fn has_zero(&self, type_name: Ustr, ty: Type) -> bool {
        matches!(ty, Type::Numeric(_)) || self.structs.get(&type_name).is_some_and(|(global, _)| *global == ty)
    }

    fn format_value(&self, type_name: Ustr) -> Option<String> {
        if self.structs.contains_key(&type_name) {
            return Some(format!("{PREFIX}zero_{type_name}"));
        }
        keywords::find_type(type_name)?.ty.as_numeric().map(|_| format!("{type_name}(0)"))
    }

    /// Returns the zero of each member of the struct `ty`, separated by commas.
    fn format_members(
        &self,
        stage: &AnalyzedStage,
        rewriter: &Rewriter<'_>,
        ty: Type,
        declarations: &[ast::Declaration],
    ) -> Option<String> {
        let types = &stage.analysis.types;
        let type_names = declarations
            .iter()
            .flat_map(|member| member.declarators.iter().map(|_| rewriter.get_token(member.ty.span.start).text));
        let mut values = Vec::new();
        for (member, type_name) in types.get_struct(ty)?.members.iter().zip(type_names) {
            let value = self.format_value(type_name)?;
            values.push(match types.get_array(member.ty).map(|array| (array.element, array.size)) {
                None => value,
                Some((Type::Numeric(_) | Type::Struct(_), ArraySize::Known(length @ ..=MAX_MEMBER_LENGTH))) => {
                    format!("{type_name}[]({})", vec![value; length as usize].join(", "))
                }
                Some(_) => return None,
            });
        }
        Some(values.join(", "))
    }

    /// Returns a statement that zeroes `target`, an array of `type_name` with `dimension_count` dimensions. It is empty if
    /// that type has no zero.
    fn format_assignment(&self, target: &str, type_name: Ustr, dimension_count: usize) -> String {
        let Some(value) = self.format_value(type_name) else { return String::new() };
        let (mut loops, mut element) = (String::new(), target.to_owned());
        for dimension in 0..dimension_count.min(crate::glsl::sema::MAX_DIMENSIONS) {
            let index = format!("{PREFIX}index{dimension}");
            _ = write!(loops, "for (int {index} = 0; {index} < {element}.length(); {index}++) ");
            _ = write!(element, "[{index}]");
        }
        format!("{loops}{element} = {value};")
    }
}

fn is_uninitialized_global(variable: &Variable) -> bool {
    variable.storage == Storage::Global
        && !variable.qualifiers.contains(Qualifier::Const)
        && !variable.is_array()
        && variable.initializer.is_empty()
}
