//! Declares and looks up names, and explains those that are missing.

use itertools::Itertools;
use ustr::Ustr;

use super::Checker;
use crate::base::diagnostic::find_nearest;
use crate::glsl::sema::builtins::{self, BuiltinVariable, Section, Unavailable};
use crate::glsl::sema::findings::{Finding, FindingKind};
use crate::glsl::sema::keywords;
use crate::glsl::sema::language::describe_requirement;
use crate::glsl::sema::symbols::{Storage, SymbolId, SymbolKind, Variable};
use crate::glsl::sema::types::{ArraySize, Type};
use crate::glsl::syntax::ast::TokenIndex;
use crate::glsl::syntax::qualifiers::Qualifier;

/// What a missing name was expected to be.
#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum NameKind {
    Variable,
    Function,
    Type,
}

impl Checker<'_> {
    /// Declares the name at `token` in the innermost scope.
    pub(super) fn declare(&mut self, token: TokenIndex, kind: SymbolKind) -> SymbolId {
        let name = self.ast.get_text(token);
        self.check_new_name(token);
        if let Some(previous) = self.scopes.find_in_innermost(name)
            && !(self.is_renamed_variable(name) && self.analysis[previous].as_function().is_some())
        {
            self.report_invalid(token, format!("`{name}` is already declared in this scope"));
        }
        let is_varying_block = |(storage, block): &(Storage, Ustr)| *block == name && *storage != Storage::Uniform;
        if self.scopes.is_global() && self.block_names.iter().any(is_varying_block) {
            self.report_invalid(token, format!("`{name}` is already the name of a block"));
        }
        let symbol = self.add_symbol(name, Some(token), kind);
        self.scopes.bind(name, symbol);
        symbol
    }

    /// Reports if the identifier at `token` cannot name a variable, function, type or member.
    pub(super) fn check_new_name(&mut self, token: TokenIndex) {
        let name = self.ast.get_text(token);
        if name.starts_with("gl_") {
            self.report_invalid(token, format!("`{name}` starts with `gl_`, which is reserved"));
        } else if keywords::is_reserved(name, self.language) && !self.is_renamed_variable(name) {
            let kind =
                if keywords::find_type(name).is_some() { FindingKind::Invalid } else { FindingKind::ReservedName };
            let message = format!("`{name}` is a keyword in GLSL {}", self.language.version);
            self.report(Finding::new(kind, token, message).with_help("rename it"));
        }
    }

    /// Whether the loader renames each variable called `name`, so that it hides no function and is no keyword.
    pub(super) fn is_renamed_variable(&self, name: Ustr) -> bool {
        self.language.rewrites.repairs && (name == "texture" || name == "sample")
    }

    /// Returns the symbol of the built-in variable at `token`, and reports if this stage does not have it.
    pub(super) fn find_builtin_variable(&mut self, token: TokenIndex) -> Option<SymbolId> {
        self.find_builtin_variable_named(self.ast.get_text(token), token)
    }

    /// Returns the symbol of the built-in variable `name`, and reports at `token` if this stage does not have it.
    pub(super) fn find_builtin_variable_named(&mut self, name: Ustr, token: TokenIndex) -> Option<SymbolId> {
        let candidates = builtins::find_variables(name).iter();
        let (availability, builtin) =
            candidates.map(|it| (it.section.check(name, self.language).err(), it)).min_by_key(|(cause, _)| *cause)?;
        match availability {
            Some(Unavailable::OtherStage) if builtin.section.is_from_loader => return None,
            Some(cause) => self.report_unavailable(token, cause, builtin.section, Some(builtin)),
            None => {}
        }
        if let Some(symbol) = self.builtin_symbols.get(&name) {
            return Some(*symbol);
        }
        let variable = self.create_builtin_variable(builtin);
        let symbol = self.add_symbol(name, None, SymbolKind::Variable(variable));
        self.builtin_symbols.insert(name, symbol);
        Some(symbol)
    }

    fn create_builtin_variable(&mut self, builtin: &'static BuiltinVariable) -> Variable {
        let qualifiers = builtin.qualifiers;
        let storage = Storage::of_global(qualifiers, self.language.stage);
        let mut ty = builtin.create_type(&mut self.analysis.types);
        if let Some((_, vertex_count @ 1..)) = self.analysis.layout.input_primitive
            && let Some(array) = self.analysis.types.get_array(ty)
            && storage == Storage::Input
            && array.size == ArraySize::Unsized
        {
            ty = self.analysis.types.intern_array(array.element, ArraySize::Known(vertex_count));
        }
        let (is_constant, is_read_only) = (qualifiers.contains(Qualifier::Const), storage != Storage::Output);
        Variable { ty, storage, qualifiers, is_constant, is_read_only, builtin: Some(builtin), ..Variable::default() }
    }

    /// Reports that the stage lacks the built-in at `token`, which `section` declares.
    pub(super) fn report_unavailable(
        &mut self,
        token: TokenIndex,
        cause: Unavailable,
        section: &Section,
        variable: Option<&BuiltinVariable>,
    ) {
        let (name, version) = (self.ast.get_text(token), self.language.version);
        if !self.is_first_report(name) {
            return;
        }
        let finding = match (cause, variable) {
            (Unavailable::OtherStage, _) => {
                let message = format!(
                    "`{name}` is not available in this form in a .{} stage",
                    self.language.stage.get_file_extension()
                );
                Finding::new(FindingKind::Invalid, token, message)
            }
            (Unavailable::Removed, _) => Finding::new(
                FindingKind::LegacyName,
                token,
                format!("`{name}` is not in the core profile of GLSL {version}"),
            ),
            (Unavailable::TooNew, _) => {
                let kind = if variable.is_some() { FindingKind::NewerFeature } else { FindingKind::NewerFunction };
                let finding = Finding::new(kind, token, format!("`{name}` is not available in GLSL {version}"));
                finding.with_help(describe_requirement(section.version, &section.extensions))
            }
            (Unavailable::NotProvided, Some(variable)) => {
                let (storage, ty) =
                    (variable.qualifiers.iter().join(" "), variable.create_type(&mut self.analysis.types));
                let finding = Finding::new(FindingKind::LoaderName, token, format!("`{name}` is not declared"));
                finding.with_help(format!("add `{storage} {} {name};`", self.format_type(ty)))
            }
            (Unavailable::NotProvided, None) => {
                Finding::new(FindingKind::Undeclared, token, format!("the function `{name}` is not declared"))
            }
        };
        self.report(finding);
    }

    /// Reports that nothing declares the name at `token`, and suggests the nearest that is in scope.
    pub(super) fn report_undeclared(&mut self, token: TokenIndex, expected: NameKind) -> Type {
        let name = self.ast.get_text(token);
        if self.may_belong_to_unknown_extension(name) || self.has_too_many_findings() || !self.is_first_report(name) {
            return Type::Error;
        }
        let is_expected = |symbol: &SymbolId| match self.analysis[*symbol].kind {
            SymbolKind::Variable(_) => expected == NameKind::Variable,
            SymbolKind::Function(_) => expected == NameKind::Function,
            SymbolKind::Struct(_) => expected != NameKind::Variable,
        };
        let mut known: Vec<_> =
            self.scopes.iter().filter(is_expected).map(|symbol| self.analysis[symbol].name).collect();
        if expected != NameKind::Type {
            known.extend(builtins::list_names(self.language, expected == NameKind::Function));
        }
        if expected != NameKind::Variable {
            known.extend(keywords::iter_type_names(self.language));
        }
        known.sort();
        let subject = if expected == NameKind::Variable { String::new() } else { format!("the {expected} ") };
        let mut finding = Finding::new(FindingKind::Undeclared, token, format!("{subject}`{name}` is not declared"));
        finding.help = find_nearest(&name, known).map(|nearest| format!("did you mean `{nearest}`?"));
        self.report(finding);
        Type::Error
    }

    fn may_belong_to_unknown_extension(&self, name: Ustr) -> bool {
        const VENDOR_SUFFIXES: [&str; 7] = ["ARB", "EXT", "KHR", "OES", "NV", "AMD", "INTEL"];
        (name.starts_with("gl_") || VENDOR_SUFFIXES.iter().any(|suffix| name.ends_with(suffix)))
            && self.language.has_unknown_extension(builtins::is_known_extension)
    }

    /// Whether `name` has no finding yet. A finding in a removed function does not stand for one elsewhere.
    fn is_first_report(&mut self, name: Ustr) -> bool {
        if self.is_removed { !self.reported_names.contains(&name) } else { self.reported_names.insert(name) }
    }
}
