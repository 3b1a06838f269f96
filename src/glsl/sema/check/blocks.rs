//! Checks interface blocks.

use super::Checker;
use super::layouts::Target;
use super::qualifiers::Context;
use crate::glsl::sema::builtins::{self, BuiltinVariable};
use crate::glsl::sema::language::Feature;
use crate::glsl::sema::symbols::{Storage, SymbolKind, Variable};
use crate::glsl::sema::types::{ArraySize, Member, Type};
use crate::glsl::syntax::ast::{InterfaceBlock, TokenIndex};
use crate::glsl::syntax::qualifiers::Qualifier;
use crate::gpu_types::Stage;

impl Checker<'_> {
    pub(super) fn check_block(&mut self, block: &InterfaceBlock) {
        let (qualifiers, name) = (&block.qualifiers, self.ast.get_text(block.name));
        self.check_qualifiers(qualifiers, Context::Block);
        let storage = Storage::of_global(qualifiers.set, self.language.stage);
        self.check_block_storage(block, storage);
        let layout = self.check_layout(qualifiers, Target::Block, storage);
        let (members, member_names) = self.check_block_members(block, storage);
        let block_type = self.analysis.types.add_struct(Some(name), members.clone());
        let create_variable = |ty, qualifiers| Variable {
            ty,
            storage,
            qualifiers,
            is_read_only: matches!(storage, Storage::Input | Storage::Uniform),
            location: layout.location,
            has_binding: layout.has_binding,
            block: Some(block_type),
            ..Variable::default()
        };
        let is_builtin = name == "gl_PerVertex";
        if !is_builtin {
            self.check_new_name(block.name);
        } else if storage == Storage::Output {
            self.check_per_vertex_is_unused(block.name);
        }
        if storage != Storage::Uniform && self.scopes.find(name).is_some() {
            self.report_invalid(block.name, format!("`{name}` is already declared in this scope"));
        }
        if self.block_names.contains(&(storage, name)) {
            self.report_invalid(block.name, format!("there is already an {storage} block `{name}`"));
        }
        self.block_names.push((storage, name));

        let Some(instance) = &block.instance else {
            self.check_per_vertex_array(block_type, storage, qualifiers.set, block.name);
            for (member, token) in members.iter().zip(member_names) {
                self.declare_block_variable(token, create_variable(member.ty, member.qualifiers), is_builtin);
            }
            return;
        };
        if instance.initializer.is_some() {
            self.report_invalid(instance.span, "a block cannot have an initializer");
        }
        if storage == Storage::Uniform {
            self.require(Feature::Glsl150, instance.name);
        }
        let ty = self.apply_dimensions(block_type, &instance.dimensions);
        let ty = self.check_per_vertex_array(ty, storage, qualifiers.set, instance.name);
        if storage == Storage::Uniform && self.analysis.types.is_unsized(ty) && self.language.version < 430 {
            self.report_invalid(instance.span, "an array of blocks needs a size");
        }
        self.declare_block_variable(instance.name, create_variable(ty, qualifiers.set), is_builtin);
    }

    /// Reports the redeclaration of `gl_PerVertex` at `token` if any of its members has been used or redeclared.
    fn check_per_vertex_is_unused(&mut self, token: TokenIndex) {
        let is_member = |variable: &Variable| variable.builtin.is_some_and(BuiltinVariable::is_per_vertex_output);
        if self.analysis.iter_variables().any(|(_, _, variable)| is_member(variable)) {
            self.report_invalid(token, "`gl_PerVertex` can be redeclared only before any of its members is named");
        }
    }

    fn check_block_storage(&mut self, block: &InterfaceBlock, storage: Storage) {
        let is_valid = match storage {
            Storage::Uniform => {
                self.require(Feature::UniformBlock, block.name);
                true
            }
            Storage::Buffer => true,
            Storage::Input | Storage::Output => {
                self.require(Feature::Glsl150, block.name);
                self.is_varying(storage) && self.language.stage != Stage::Compute
            }
            _ => false,
        };
        if !is_valid || !self.scopes.is_global() {
            self.report_invalid(block.name, "an interface block with this storage is not valid here");
        }
        if storage != Storage::Buffer
            && let Some((qualifier, token)) = block.qualifiers.find(Qualifier::MEMORY)
        {
            self.report_invalid(token, format!("`{qualifier}` is valid only for an image or a storage block"));
        }
    }

    /// Returns the members, each with the qualifiers of its block too, and the token of each one's name.
    fn check_block_members(&mut self, block: &InterfaceBlock, storage: Storage) -> (Vec<Member>, Vec<TokenIndex>) {
        let (mut members, mut names) = (Vec::<Member>::new(), Vec::new());
        let last_name = block.members.last().and_then(|last| last.declarators.last()).map(|last| last.name);
        let is_builtin = self.ast.get_text(block.name) == "gl_PerVertex";
        for declaration in &block.members {
            let qualifiers = &declaration.qualifiers;
            self.check_qualifiers(qualifiers, Context::BlockMember);
            if let Some((qualifier, token)) = qualifiers.find(Qualifier::STORAGE - block.qualifiers.set) {
                self.report_invalid(token, format!("`{qualifier}` differs from the storage of the block"));
            }
            self.check_storage_qualifiers(qualifiers, storage);
            self.check_layout(qualifiers, Target::BlockMember, storage);
            let base_type = self.resolve_member_type(declaration);
            self.check_type_qualifiers(qualifiers, base_type, storage == Storage::Buffer);
            if self.analysis.types.get_contents(base_type).has_opaque && !self.language.has(Feature::Bindless) {
                self.report_invalid(declaration.ty.span, "a block cannot hold an opaque type");
            }
            for declarator in &declaration.declarators {
                let mut member = self.check_member(declaration, declarator, base_type, &members);
                member.qualifiers |= block.qualifiers.set;
                if member.name.starts_with("gl_") != is_builtin {
                    self.report_invalid(
                        declarator.name,
                        "only `gl_PerVertex` has members named `gl_…`, and it has no others",
                    );
                }
                if matches!(storage, Storage::Input | Storage::Output) {
                    self.check_interface_type(member.ty, storage, member.qualifiers, declarator.name);
                }
                member.ty =
                    self.size_block_member(member.ty, storage, declarator.name, Some(declarator.name) == last_name);
                members.push(member);
                names.push(declarator.name);
            }
        }
        (members, names)
    }

    /// Returns the type of a member, whose size is set at run time if it `is_last` in a storage block and has none.
    fn size_block_member(&mut self, ty: Type, storage: Storage, name: TokenIndex, is_last: bool) -> Type {
        match self.analysis.types.get_array(ty) {
            Some(array) if array.size == ArraySize::Unsized && storage == Storage::Buffer => {
                if !is_last {
                    self.report_invalid(name, "only the last member of a storage block can have no array size");
                }
                self.analysis.types.intern_array(array.element, ArraySize::Runtime)
            }
            _ => ty,
        }
    }

    /// Declares a block's instance or member. In `gl_PerVertex`, that replaces a built-in variable.
    fn declare_block_variable(&mut self, token: TokenIndex, variable: Variable, is_builtin: bool) {
        if !is_builtin {
            self.declare(token, SymbolKind::Variable(variable));
            return;
        }
        let name = self.ast.get_text(token);
        if builtins::find_variables(name).is_empty() {
            self.report_invalid(token, format!("`gl_PerVertex` has no member or instance `{name}`"));
        } else if let Some(symbol) = self.find_builtin_variable(token) {
            self.record_reference(token, symbol);
            let Some(builtin) = self.get_variable_mut(symbol) else { return };
            let is_redeclarable = builtin.first_use.is_none() && builtin.storage == variable.storage;
            *builtin = Variable { builtin: builtin.builtin, ..variable };
            if !is_redeclarable {
                self.report_invalid(
                    token,
                    format!("`{name}` can be redeclared only before its use, with its own storage"),
                );
            }
        }
    }
}
