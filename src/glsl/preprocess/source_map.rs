//! Maps the tokens of a preprocessed stage back to the author's files, through includes and macros: [`SourceMap`].

use std::ops::Range;
use std::sync::Arc;

use ustr::Ustr;

use super::items::ItemKind;
use super::macros::Macro;
use super::source_file::SourceFile;
use super::token::{Origin, Token, find_closing_bracket};
use crate::base::diagnostic::{Diagnostic, MacroExpansion, Place};

#[derive(Default)]
pub struct SourceMap {
    /// Each file of the stage, with the `#include` that brought it in.
    pub(super) inclusions: Vec<(Arc<SourceFile>, Option<Origin>)>,
    /// Each active `#define`, in the order of processing.
    pub(super) definitions: Vec<(Ustr, Origin)>,
}

/// A macro's invocation in a file.
struct Invocation {
    name: Ustr,
    range: Range<u32>,
    /// `None` for a predefined macro.
    definition: Option<Origin>,
}

impl SourceMap {
    pub fn get_file(&self, origin: Origin) -> &Arc<SourceFile> {
        &self.inclusions[usize::from(origin.inclusion)].0
    }

    /// Returns the location of the whole line at `origin`. Generated code is at the first line of the stage.
    pub fn locate_line(&self, origin: Origin) -> Place {
        let file = self.get_file(origin);
        file.locate_line(if origin == Origin::GENERATED { 1 } else { file.find_line_number(origin.offset) })
    }

    /// Attaches the line at `origin` to `diagnostic`, with the includes that lead there.
    pub fn attach_line(&self, diagnostic: Diagnostic, origin: Origin) -> Diagnostic {
        let included_from = self.iter_include_chain(origin).skip(1).map(|origin| self.locate_line(origin)).collect();
        Diagnostic { included_from, ..diagnostic.with_location(self.locate_line(origin)) }
    }

    /// Attaches the source text of `tokens` to `diagnostic`. For text that a macro produced, that is the macro's
    /// invocation. With no tokens, it is the first line of the stage.
    pub fn attach_span(&self, diagnostic: Diagnostic, tokens: &[Token]) -> Diagnostic {
        let mut tokens = tokens.iter().filter(|token| !token.is_generated());
        let Some(first) = tokens.next() else { return self.attach_line(diagnostic, Origin::default()) };
        let invocation = self.find_invocation(first);
        let mut range = self.find_source_range(first);
        let in_same_file = tokens.filter(|token| token.inclusion == first.inclusion);
        let extremes =
            [in_same_file.clone().min_by_key(|token| token.offset), in_same_file.max_by_key(|token| token.offset)];
        for other in extremes.into_iter().flatten().map(|token| self.find_source_range(token)) {
            range = range.start.min(other.start)..range.end.max(other.end);
        }
        let mut diagnostic = self.attach_line(diagnostic, first.origin());
        if let Some(Invocation { name, range: invocation_range, definition: Some(definition) }) = invocation
            && invocation_range == range
        {
            diagnostic.expanded_from =
                Some(MacroExpansion { name: name.to_string(), definition: self.locate_line(definition) });
        }
        diagnostic.with_location(self.get_file(first.origin()).locate_range(range))
    }

    /// Returns the name of the macro whose invocation produced `token`, unless `token` is in the file as it is.
    pub fn find_invoked_macro(&self, token: &Token) -> Option<Ustr> {
        Some(self.find_invocation(token)?.name)
    }

    /// Returns the last `#define` of `name` before `position`.
    pub fn find_definition(&self, name: Ustr, position: Origin) -> Option<(&Macro, Origin)> {
        let get_sort_key = |origin| {
            let mut offsets: Vec<_> = self.iter_include_chain(origin).map(|origin| origin.offset).collect();
            offsets.reverse();
            offsets
        };
        let position_key = get_sort_key(position);
        let is_match = |(other, origin): &&(Ustr, Origin)| *other == name && get_sort_key(*origin) < position_key;
        let (_, origin) = self.definitions.iter().rfind(is_match)?;
        let items = &self.get_file(*origin).get_lexed().items;
        let item = &items[items.binary_search_by_key(&origin.offset, |item| item.offset).ok()?];
        if let ItemKind::Define(definition) = &item.kind { Some((definition, *origin)) } else { None }
    }

    /// Returns `origin`, and then each `#include` that leads to it, innermost first.
    fn iter_include_chain(&self, origin: Origin) -> impl Iterator<Item = Origin> {
        std::iter::successors(Some(origin), |origin| self.inclusions[usize::from(origin.inclusion)].1)
    }

    fn find_source_range(&self, token: &Token) -> Range<u32> {
        self.find_invocation(token)
            .map_or(token.offset..token.offset + token.text.len() as u32, |invocation| invocation.range)
    }

    fn find_invocation(&self, token: &Token) -> Option<Invocation> {
        let tokens = &self.get_file(token.origin()).get_lexed().tokens;
        let index = tokens.binary_search_by_key(&token.offset, |token| token.offset).ok()?;
        let name = tokens[index];
        if name.text == token.text || !name.is_identifier() {
            return None;
        }
        let definition = self.find_definition(name.text, token.origin());
        let mut last = name;
        if definition.is_some_and(|(definition, _)| definition.is_function_like()) && index + 1 < tokens.len() {
            last = tokens[find_closing_bracket(tokens, index + 1).unwrap_or(index)];
        }
        let range = name.offset..last.offset + last.text.len() as u32;
        Some(Invocation { name: name.text, range, definition: definition.map(|(_, origin)| origin) })
    }
}
