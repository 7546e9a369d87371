//! Decides where probes go in a script, and what they say.
//!
//! A probe reads or writes a numbered property of an exotic object, which costs no call and no jump:
//!
//! ```text
//! function add(a) {const FRAME = ROOT[0]; FRAME[1] = a; FRAME[2]; return a + (FRAME[4] = await (FRAME[3] = b)) }
//! ```

use oxc_allocator::Vec as ArenaVec;
use oxc_ast::ast::{
    ArrowFunctionBody, ArrowFunctionExpression, AwaitExpression, Class, Expression,
    FormalParameters, Function, FunctionBody, LabeledStatement, MethodDefinition,
    MethodDefinitionKind, ObjectProperty, Program, Statement, VariableDeclarator, WithStatement,
    YieldExpression,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use crate::script::compile::splice::Insertions;
use crate::script::compile::syntax::{Goal, read_tree};

/// The global that makes frames, and stands in for one at the top level.
pub(super) const ROOT: &str = "ᐅroot";
const FRAME: &str = "ᐅframe";

/// What a probe means.
pub(super) enum PlannedProbe {
    /// A call of the function with this name begins.
    Enter(String),
    /// The written value is that of `this` or of the parameter with this name.
    Value(String),
    /// The code at `offset` is reached. `owner` is the number of its function's `Enter`.
    Line { offset: usize, owner: usize },
    /// The function whose `Enter` has this number leaves the stack without returning.
    Suspend(usize),
}

#[derive(Default)]
pub(super) struct Plan {
    pub(super) insertions: Insertions,
    pub(super) probes: Vec<PlannedProbe>,
}

/// Numbers the probes from `first_probe`. A text with a syntax error gets no plan.
pub(super) fn plan(text: &str, goal: Goal, first_probe: usize) -> Option<Plan> {
    read_tree(text, goal, |program| {
        let scope = Scope { probe: ROOT, owner: first_probe, has_this: true };
        let mut planner = Planner {
            text,
            first_probe,
            plan: Plan::default(),
            scope,
            name: None,
            is_derived: false,
            constructor: None,
        };
        planner.program(program, goal);
        planner.plan
    })
}

#[derive(Clone, Copy)]
struct Scope {
    /// The variable that probes use here.
    probe: &'static str,
    owner: usize,
    /// In a derived class's constructor, `this` throws until `super` has been called.
    has_this: bool,
}

struct Planner<'t> {
    text: &'t str,
    first_probe: usize,
    plan: Plan,
    scope: Scope,
    /// The name that an anonymous function with this span would get.
    name: Option<(Span, String)>,
    /// Whether the innermost class extends another, and then the span of its constructor.
    is_derived: bool,
    constructor: Option<Span>,
}

impl<'a> Planner<'_> {
    fn number(&mut self, probe: PlannedProbe) -> usize {
        self.plan.probes.push(probe);
        self.first_probe + self.plan.probes.len() - 1
    }

    fn probe(&mut self, probe: PlannedProbe) -> String {
        let number = self.number(probe);
        format!("{}[{number}]", self.scope.probe)
    }

    fn line(&mut self, offset: u32) -> String {
        self.probe(PlannedProbe::Line { offset: offset as usize, owner: self.scope.owner })
    }

    fn insert(&mut self, offset: u32, text: impl AsRef<str>) {
        self.plan.insertions.insert(offset, text.as_ref());
    }

    fn program(&mut self, program: &Program<'a>, goal: Goal) {
        let (Some(first), Some(last)) = (program.body.first(), program.body.last()) else { return };
        let enter = self.probe(PlannedProbe::Enter("(top level)".into()));
        if goal == Goal::FunctionBody {
            self.scope.probe = FRAME;
            self.insert(first.span().start, format!(";const {FRAME}={enter};"));
            return self.visit_statements(&program.body);
        }
        self.visit_statements(&program.body);
        // A declaration leaves the script's value as it is.
        let exit = self.probe(PlannedProbe::Suspend(self.first_probe));
        self.insert(last.span().end, format!(";const {ROOT}{}={exit};", self.first_probe));
    }

    /// Opens a function's scope. Returns its first statements, and the scope to go back to.
    fn enter(
        &mut self,
        name: String,
        parameters: &FormalParameters<'a>,
        has_this: bool,
    ) -> (String, Scope) {
        let outer = self.scope;
        self.scope.has_this = has_this;
        self.visit_formal_parameters(parameters);
        let owner = self.number(PlannedProbe::Enter(name));
        self.scope = Scope { probe: FRAME, owner, has_this };
        let rest = parameters.rest.iter().map(|rest| &rest.rest.argument);
        let patterns = parameters.items.iter().map(|item| &item.pattern).chain(rest);
        let names = patterns
            .flat_map(|pattern| pattern.get_binding_identifiers())
            .map(|id| id.name.as_str());
        let mut prologue = format!(";const {FRAME}={ROOT}[{owner}];");
        for name in names.chain(has_this.then_some("this")) {
            prologue += &format!("{}={name};", self.probe(PlannedProbe::Value(name.into())));
        }
        (prologue, outer)
    }

    fn name_of(&mut self, span: Span) -> String {
        self.name
            .take_if(|(named, _)| *named == span)
            .map_or("(anonymous)".into(), |(_, name)| name)
    }

    fn body(&mut self, prologue: String, body: &FunctionBody<'a>) {
        match body.statements.first() {
            Some(first) => self.insert(first.span().start, prologue),
            None => {
                let line = self.line(body.span.start);
                self.insert(body.span.end - 1, format!("{prologue}{line};"));
            }
        }
        self.visit_statements(&body.statements);
    }

    fn statement(&mut self, statement: &Statement<'a>, stands_alone: bool) {
        let span = statement.span();
        if !is_a_step(statement) {
            return walk::walk_statement(self, statement);
        }
        let line = self.line(span.start);
        let (open, close) = if stands_alone { ("{", "}") } else { ("", "") };
        let Some(operand) = operand_after_jump(statement) else {
            self.insert(span.start, format!("{open}{line};"));
            walk::walk_statement(self, statement);
            // A line break may have ended the statement only because of how it used to end.
            let needs_end = !self.text[..span.end as usize].ends_with(';');
            return self.insert(span.end, format!("{}{close}", if needs_end { ";" } else { "" }));
        };
        self.insert(operand.start, format!("({line},"));
        walk::walk_statement(self, statement);
        self.insert(operand.end, ")");
    }

    /// An `await` or a `yield`.
    fn pause(&mut self, span: Span, operand: Option<&Expression<'a>>) {
        let (resume, suspend) =
            (self.line(span.start), self.probe(PlannedProbe::Suspend(self.scope.owner)));
        self.insert(span.start, format!("({resume}="));
        let Some(operand) = operand else {
            return self.insert(span.end, format!("({suspend}=void 0))"));
        };
        self.insert(operand.span().start, format!("({suspend}="));
        self.visit_expression(operand);
        self.insert(span.end, "))");
    }
}

/// A probe before a bare jump would keep the compiler from merging it with the one before.
fn is_a_step(statement: &Statement<'_>) -> bool {
    match statement {
        Statement::ReturnStatement(statement) => statement.argument.is_some(),
        Statement::BlockStatement(_)
        | Statement::BreakStatement(_)
        | Statement::ContinueStatement(_)
        | Statement::EmptyStatement(_)
        | Statement::FunctionDeclaration(_)
        | Statement::ImportDeclaration(_)
        | Statement::LabeledStatement(_)
        | Statement::TryStatement(_) => false,
        _ => true,
    }
}

/// Some statements are compiled to start with a jump to an operand. Their probe goes there, for the same reason.
fn operand_after_jump(statement: &Statement<'_>) -> Option<Span> {
    let operand = match statement {
        Statement::ForInStatement(it) => &it.right,
        Statement::ForOfStatement(it) => &it.right,
        Statement::VariableDeclaration(it) => it
            .declarations
            .first()
            .filter(|first| !first.id.is_binding_identifier())?
            .init
            .as_ref()?,
        Statement::ExpressionStatement(it) => match it.expression.without_parentheses() {
            Expression::AssignmentExpression(it) if it.left.is_assignment_target_pattern() => {
                &it.right
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(operand.span())
}

impl<'a> Visit<'a> for Planner<'_> {
    fn visit_statements(&mut self, statements: &ArenaVec<'a, Statement<'a>>) {
        statements.iter().for_each(|statement| self.statement(statement, false));
    }

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        self.statement(statement, true);
    }

    /// `continue` needs its label to be on the loop itself.
    fn visit_labeled_statement(&mut self, it: &LabeledStatement<'a>) {
        walk::walk_statement(self, &it.body);
    }

    /// Its object would be asked about the probes' variables.
    fn visit_with_statement(&mut self, it: &WithStatement<'a>) {
        self.visit_expression(&it.object);
    }

    fn visit_function(&mut self, it: &Function<'a>, _: ScopeFlags) {
        let Some(body) = &it.body else { return };
        let name = it.id.as_ref().map_or_else(|| self.name_of(it.span), |id| id.name.to_string());
        let (prologue, outer) = self.enter(name, &it.params, self.constructor != Some(it.span));
        self.body(prologue, body);
        self.scope = outer;
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        let name = self.name_of(it.span);
        let (prologue, outer) = self.enter(name, &it.params, self.scope.has_this);
        if let ArrowFunctionBody::FunctionBody(body) = &it.body {
            self.body(prologue, body);
        } else {
            let start = it.body.span().start;
            let line = self.line(start);
            self.insert(start, format!("{{{prologue}{line};return("));
            self.visit_arrow_function_body(&it.body);
            self.insert(it.span.end, ")}");
        }
        self.scope = outer;
    }

    fn visit_await_expression(&mut self, it: &AwaitExpression<'a>) {
        self.pause(it.span, Some(&it.argument));
    }

    fn visit_yield_expression(&mut self, it: &YieldExpression<'a>) {
        self.pause(it.span, it.argument.as_ref());
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        let outer = std::mem::replace(&mut self.is_derived, it.heritage.is_some());
        walk::walk_class(self, it);
        self.is_derived = outer;
    }

    fn visit_method_definition(&mut self, it: &MethodDefinition<'a>) {
        self.name = it.key.name().map(|name| (it.value.span, name.into()));
        if self.is_derived && it.kind == MethodDefinitionKind::Constructor {
            self.constructor = Some(it.value.span);
        }
        walk::walk_method_definition(self, it);
    }

    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        self.name = it.key.name().map(|name| (it.value.span(), name.into()));
        walk::walk_object_property(self, it);
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        let name = it.id.get_identifier_name().map(|name| name.to_string());
        self.name = it.init.as_ref().map(GetSpan::span).zip(name);
        walk::walk_variable_declarator(self, it);
    }
}
