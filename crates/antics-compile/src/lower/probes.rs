//! Conditions that tell their values, for `why`. Without probes they are plain branches.

use super::Lowerer;
use super::draft::{Label, Word};
use crate::Span;
use crate::program::{Op, Probed, RuleId, Type};
use crate::typed::{Builtin, Expr, ExprKind};

impl Lowerer<'_> {
    pub(super) fn probe(&mut self, of: Probed, span: Span, ty: &Type, value: &[Word]) {
        if self.has_probes {
            self.watch_agents_in(ty);
        }
        if let Some(Ok(ty)) = self.has_probes.then(|| self.type_index(ty).try_into()) {
            let (op, outer) = (Op::Probe { of, ty, operands: self.operands(value.to_vec()) }, self.span);
            self.span = span;
            self.emit(op, &[]);
            self.span = outer;
        }
    }

    /// Says whose the probes that follow are: a rule's, or a step's.
    pub(super) fn probe_for(&mut self, rule: Option<RuleId>) {
        self.probe(Probed::Rule, self.span, &Type::Int, &[Word::Int(rule.map_or(-1, |rule| rule.0 as i32))]);
    }

    /// A condition or a score, with the values in it.
    pub(super) fn probed(&mut self, of: Probed, expr: &Expr) -> Word {
        self.probed = self.has_probes.then_some(expr.span);
        let word = self.word(expr);
        self.probed = None;
        self.probe(of, expr.span, &expr.ty, &[word]);
        word
    }

    /// Jumps unless the condition of a rule or a step holds.
    pub(super) fn condition(&mut self, condition: &Expr, otherwise: Label) {
        match &condition.kind {
            _ if !self.has_probes => self.branch(condition, false, otherwise),
            ExprKind::And(a, b) => [a, b].into_iter().for_each(|side| self.condition(side, otherwise)),
            _ => {
                let truth = self.probed(Probed::Condition, condition);
                self.jump_if(truth, false, otherwise);
            }
        }
    }

    /// Of a function that the condition calls, only what it reads of the run is told.
    pub(super) fn probe_value(&mut self, within: Span, expr: &Expr, value: &[Word]) {
        let is_written_there = within.start <= expr.span.start && expr.span.end <= within.end;
        let is_telling = match expr.kind {
            ExprKind::Variable(..) | ExprKind::Pos(_) | ExprKind::Elapsed(_) | ExprKind::Since(_) => true,
            ExprKind::Is(..) | ExprKind::Builtin(Builtin::Here, _) => true,
            ExprKind::Local(_) | ExprKind::Entries(..) | ExprKind::Sender | ExprKind::EventName => {
                is_written_there
            }
            ExprKind::Component(..) | ExprKind::Index(..) | ExprKind::Plane(..) | ExprKind::Sense(_) => {
                is_written_there
            }
            ExprKind::Random(_) | ExprKind::Builtin(..) | ExprKind::Call(..) | ExprKind::Query(_) => {
                is_written_there
            }
            _ => false,
        };
        if is_telling && !value.is_empty() && value.len() == expr.ty.classes().len() {
            self.probe(Probed::Value, expr.span, &expr.ty, value);
        }
    }
}
