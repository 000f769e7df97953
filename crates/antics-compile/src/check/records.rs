//! Records: their types, and making their values.

use std::sync::Arc;

use antics_syntax::{Kind, Node};

use super::calls::listed;
use super::expressions::MAX_LIST_DEPTH;
use super::names::Global;
use super::{Checker, expr};
use crate::Span;
use crate::program::{Field, Record, Type};
use crate::typed::{DefinitionId, Expr, ExprKind, Owner, Sort};

/// The most words that a record may take, with one item of each list in it. Code goes through them one by one.
const MAX_BULK: usize = 1024;

pub(super) struct Declared<'a> {
    name: Node<'a>,
    /// Each field is a constant, whose value is its default; and whether one is written.
    fields: Vec<(DefinitionId, bool)>,
    is_begun: bool,
    ty: Option<Type>,
}

impl<'a> Checker<'a> {
    pub(super) fn declare_record(&mut self, node: Node<'a>) {
        let (name, mut nodes) = (node.nth(0), listed(node, Kind::Parameters));
        nodes.retain(|field| field.kind() == Kind::Parameter);
        self.global(name, Global::Record(self.records.len()));
        self.refuse_twins(&nodes, "a field");
        if nodes.is_empty() && !node.holds(Kind::Error) {
            self.error(
                name.span(),
                "this record has no fields",
                "write `record Order { kind: Job, at: cell }`",
            );
        }
        let field =
            |field: Node<'a>| (self.unlisted(field, Sort::Constant, None), field.find(Kind::Value).is_some());
        let fields: Vec<_> = nodes.into_iter().map(field).collect();
        self.model.records.push((name.name().into(), fields.iter().map(|(id, _)| *id).collect()));
        self.records.push(Declared { name, fields, is_begun: false, ty: None });
    }

    pub(super) fn refuse_twins(&mut self, parameters: &[Node], what: &str) {
        let mut seen = std::collections::BTreeMap::new();
        for name in
            parameters.iter().map(|parameter| parameter.nth(0)).filter(|name| name.kind() == Kind::Name)
        {
            if let Some(first) = seen.insert(name.name(), name.span()) {
                self.duplicate(what, &name.name(), name.span(), first);
            }
        }
    }

    pub(super) fn record_type(&mut self, index: usize, used: Span) -> Type {
        let Declared { name, ref fields, is_begun, ref ty } = self.records[index];
        match ty {
            Some(ty) => return ty.clone(),
            None if is_begun => {
                let message = format!("`{}` would hold itself", name.name());
                return self
                    .error(used, message, "keep the records in a list, and let one hold another's index")
                    .ty;
            }
            None => {}
        }
        let ids: Vec<DefinitionId> = fields.iter().map(|(id, _)| *id).collect();
        if !self.reach(4, used) {
            return Type::Unknown;
        }
        self.records[index].is_begun = true;
        self.depth += 4;
        let field = |id: DefinitionId| Field {
            ty: self.type_of(id, used),
            name: self.model.definitions[id.index()].name.clone(),
        };
        let fields: Vec<Field> = ids.into_iter().map(field).collect();
        self.depth -= 4;
        let depth = 1 + fields.iter().map(|field| field.ty.depth()).max().unwrap_or(0);
        let bulk = fields.iter().map(|field| field.ty.bulk()).sum();
        let is_sound = !fields.is_empty() && fields.iter().all(|field| field.ty != Type::Unknown);
        let ty = match Type::Record(Arc::new(Record { name: name.name().into(), fields, depth, bulk })) {
            _ if !is_sound => Type::Unknown,
            _ if depth > MAX_LIST_DEPTH || bulk > MAX_BULK => {
                let message = format!(
                    "a record has at most {MAX_BULK} words, with an item for each list, and nests at most {MAX_LIST_DEPTH} deep"
                );
                self.error(name.span(), message, "split it up").ty
            }
            ty => ty,
        };
        self.records[index].ty.insert(ty).clone()
    }

    /// `Order(kind: dig, at: c)`. A field that has a default, or is optional, may be left out.
    pub(super) fn record(&mut self, index: usize, given: &[Node], span: Span) -> Expr {
        let ty = self.record_type(index, span);
        let Type::Record(record) = &ty else { return self.unknown(span) };
        let (declared, defaults) = (self.records[index].name.span(), self.records[index].fields.clone());
        let names: Vec<String> = record.fields.iter().map(|field| field.name.clone()).collect();
        let may_lack =
            |index: usize| defaults[index].1 || matches!(record.fields[index].ty, Type::Optional(_));
        let Some(places) = self.matched((&record.name, declared), &names, may_lack, given, span) else {
            self.check_anyway(given);
            return self.unknown(span);
        };
        let values = places.into_iter().zip(&record.fields).zip(&defaults).map(
            |((given, field), (id, _))| match given {
                Some(given) => self.typed(given, &field.ty),
                None => expr(ExprKind::Variable(Owner::World, *id), field.ty.clone(), span),
            },
        );
        expr(ExprKind::Tuple(values.collect()), ty.clone(), span)
    }
}
