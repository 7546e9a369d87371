//! Plans the insertions for syntax that QuickJS runs differently from V8.
//!
//! | Syntax | What QuickJS does |
//! | --- | --- |
//! | `for await` | does not wait for the iterator to close after a throw, and closes it when `next` fails |
//! | `yield*` in an async generator | awaits once too often on `return()` |
//! | `await using` | awaits each resource of the block, even one that is synchronous, null or not reached |
//! | `import()` | tells the host a microtask after the call, and takes two more to answer |
//! | `continue` | finds only the innermost label of a loop |
//! | `var`, `function` | does not tell an [intercepted](crate::script::engine::intercepted) global of them |
//! | white space beyond ASCII | takes it for a token when it looks ahead, as after `async` |
//! | `await`, `yield`, `return` | takes one microtask for a promise, where Node 10 took three |

use oxc_ast::ast::{
    ArrowFunctionExpression, AwaitExpression, BlockStatement, Comment, ContinueStatement,
    Expression, ForOfStatement, Function, FunctionBody, ImportExpression, LabeledStatement,
    Program, ReturnStatement, Statement, VariableDeclaration, VariableDeclarationKind,
    YieldExpression,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::identifier::is_white_space;
use oxc_syntax::line_terminator::is_line_terminator;
use oxc_syntax::scope::ScopeFlags;

use super::Dialect;
use super::prefilter::{is_wide_space, may_need_repair};
use crate::script::compile::splice::Insertions;
use crate::script::compile::syntax::{Goal, read_parsed};

/// The global that holds the exports of `js/syntax.js`.
pub(super) const HELPERS: &str = "ᐅ";

const AROUND_LOOP: [&str; 2] = [
    "{const ᐅloop=ᐅ.loop();try{",
    "}catch(e){ᐅloop.fail(e)}finally{for(const p of ᐅloop.close())try{ᐅloop.check(await p)}catch(e){ᐅloop.fail(e)}}}",
];
const AROUND_ROUND: [&str; 2] = ["{", ";ᐅloop.endRound()}"];
const AROUND_RESOURCES: [&str; 2] = [
    ";const ᐅheld=ᐅ.resources();try{",
    "}catch(e){ᐅheld.fail(e)}finally{for(const p of ᐅheld.dispose())try{await p}catch(e){ᐅheld.fail(e)}}",
];

/// What a text needs.
#[derive(Default)]
pub(super) struct Plan {
    pub(super) insertions: Insertions,
    pub(super) has_async_generator: bool,
}

/// `referrer` names the file against which `import()` resolves. Code with a syntax error needs nothing.
pub(super) fn plan(
    text: &str,
    goal: Goal,
    dialect: Dialect,
    is_intercepted: bool,
    referrer: impl FnOnce() -> String,
) -> Plan {
    let may_declare = is_intercepted && (text.contains("var") || text.contains("function"));
    if !may_declare && !may_need_repair(text, dialect) {
        return Plan::default();
    }
    let (referrer, awaits_slowly) = (&*referrer(), dialect == Dialect::Node10);
    let planned = read_parsed(text, goal, |parsed| {
        let comments = &parsed.program.comments;
        let mut planner = Planner { text, comments, referrer, awaits_slowly, ..Planner::default() };
        if let Some(first) = parsed.program.body.first().filter(|_| may_declare) {
            planner.insertions.insert(first.span().start, ";ᐅ.handOverDeclarations();");
        }
        planner.visit_program(&parsed.program);
        parsed.irregular_whitespaces.iter().for_each(|&span| planner.white_space(span));
        Plan { insertions: planner.insertions, has_async_generator: planner.has_async_generator }
    });
    planned.unwrap_or_default()
}

#[derive(Default)]
struct Planner<'t> {
    text: &'t str,
    comments: &'t [Comment],
    referrer: &'t str,
    awaits_slowly: bool,
    insertions: Insertions,
    has_async_generator: bool,
    in_async_generator: bool,
    /// For each label around this place, the innermost label of the same statement.
    labels: Vec<(String, String)>,
}

fn is_for_await(statement: &Statement<'_>) -> bool {
    match statement {
        Statement::LabeledStatement(labeled) => is_for_await(&labeled.body),
        Statement::ForOfStatement(for_of) => for_of.r#await,
        _ => false,
    }
}

fn innermost_label<'a>(labeled: &'a LabeledStatement<'_>) -> &'a str {
    match &labeled.body {
        Statement::LabeledStatement(inner) => innermost_label(inner),
        _ => labeled.label.name.as_str(),
    }
}

fn as_using<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s VariableDeclaration<'a>> {
    match statement {
        Statement::VariableDeclaration(it) if it.kind.is_using() => Some(it),
        _ => None,
    }
}

fn is_async(using: &VariableDeclaration<'_>) -> bool {
    using.kind == VariableDeclarationKind::AwaitUsing
}

impl<'a> Planner<'_> {
    /// Makes the expression the argument of a call.
    fn pass_to(&mut self, function: &str, expression: &Expression<'a>) {
        self.insertions.insert(expression.span().start, &format!("{function}(("));
        self.visit_expression(expression);
        self.insertions.insert(expression.span().end, "))");
    }

    /// An operand that the engine is going to await.
    fn awaited(&mut self, operand: &Expression<'a>) {
        if self.awaits_slowly {
            self.pass_to("ᐅ.promiseFor", operand);
        } else {
            self.visit_expression(operand);
        }
    }

    /// The statements of a block or a function, which end before the brace at `end`.
    fn scope(&mut self, statements: &[Statement<'a>], end: u32) {
        if !statements.iter().filter_map(as_using).any(is_async) {
            return statements.iter().for_each(|statement| self.visit_statement(statement));
        }
        self.insertions.insert(statements[0].span().start, AROUND_RESOURCES[0]);
        self.hold_resources(statements);
        self.insertions.insert(end, AROUND_RESOURCES[1]);
    }

    fn hold_resources(&mut self, statements: &[Statement<'a>]) {
        for statement in statements {
            match as_using(statement) {
                Some(using) => self.using(using),
                None => self.visit_statement(statement),
            }
        }
    }

    fn using(&mut self, using: &VariableDeclaration<'a>) {
        let hold = if is_async(using) { "ᐅheld.useAsync" } else { "ᐅheld.use" };
        let first =
            self.token_from(using.span.start, if is_async(using) { "await" } else { "using" });
        self.insertions.replace(first, "const");
        if is_async(using) {
            self.insertions.replace(self.token_from(first.end, "using"), "");
        }
        for value in using.declarations.iter().filter_map(|it| it.init.as_ref()) {
            self.pass_to(hold, value);
        }
    }

    /// One character between tokens. A byte order mark can stay, since nothing looks ahead to it.
    fn white_space(&mut self, span: Span) {
        let space = span.source_text(self.text);
        if span.start > 0 && space.starts_with(is_wide_space) {
            self.insertions
                .replace(span, if space.starts_with(is_line_terminator) { "\r" } else { " " });
        }
    }

    /// The place of `token`, which must be the first from `offset` on.
    fn token_from(&self, mut offset: u32, token: &str) -> Span {
        loop {
            offset = (self.text.len()
                - self.text[offset as usize..].trim_start_matches(is_white_space).len())
                as u32;
            match self.comments.binary_search_by_key(&offset, |comment| comment.span.start) {
                Ok(found) => offset = self.comments[found].span.end,
                Err(_) => return Span::sized(offset, token.len() as u32),
            }
        }
    }

    fn in_function(&mut self, is_async_generator: bool, visit: impl FnOnce(&mut Self)) {
        self.has_async_generator |= is_async_generator;
        let outer = std::mem::replace(&mut self.in_async_generator, is_async_generator);
        visit(self);
        self.in_async_generator = outer;
    }
}

impl<'a> Visit<'a> for Planner<'_> {
    /// `js/resources.js` explains the text for a module's resources.
    fn visit_program(&mut self, it: &Program<'a>) {
        let usings: Vec<_> = it.body.iter().filter_map(as_using).collect();
        let resources: usize = usings.iter().map(|using| using.declarations.len()).sum();
        if resources < 2 || !usings.iter().copied().any(is_async) {
            return walk::walk_program(self, it);
        }
        let stand_ins: Vec<_> =
            (0..resources).map(|index| format!("ᐅ{index}=ᐅheld.standIn()")).collect();
        let holder = format!(
            ";const ᐅheld=ᐅ.moduleResources();await using {},ᐅall=ᐅheld;",
            stand_ins.join(",")
        );
        self.insertions.insert(usings[0].span.start, &holder);
        self.hold_resources(&it.body);
    }

    fn visit_statement(&mut self, it: &Statement<'a>) {
        if !is_for_await(it) {
            return walk::walk_statement(self, it);
        }
        self.insertions.insert(it.span().start, AROUND_LOOP[0]);
        walk::walk_statement(self, it);
        self.insertions.insert(it.span().end, AROUND_LOOP[1]);
    }

    /// A loop is wrapped along with its labels, so the body is walked and not visited.
    fn visit_labeled_statement(&mut self, it: &LabeledStatement<'a>) {
        self.labels.push((it.label.name.to_string(), innermost_label(it).into()));
        walk::walk_statement(self, &it.body);
        self.labels.pop();
    }

    fn visit_continue_statement(&mut self, it: &ContinueStatement<'a>) {
        let Some(label) = &it.label else { return };
        let found = self.labels.iter().rfind(|(name, _)| name == label.name.as_str());
        if let Some((_, innermost)) = found.filter(|(name, innermost)| name != innermost) {
            self.insertions.replace(label.span, innermost);
        }
    }

    fn visit_for_of_statement(&mut self, it: &ForOfStatement<'a>) {
        if !it.r#await {
            return walk::walk_for_of_statement(self, it);
        }
        self.visit_for_statement_left(&it.left);
        self.pass_to("ᐅloop.over", &it.right);
        let [open, close] = if self.awaits_slowly { AROUND_ROUND } else { ["", ""] };
        self.insertions.insert(it.body.span().start, open);
        self.visit_statement(&it.body);
        self.insertions.insert(it.body.span().end, close);
    }

    fn visit_block_statement(&mut self, it: &BlockStatement<'a>) {
        self.scope(&it.body, it.span.end - 1);
    }

    fn visit_function_body(&mut self, it: &FunctionBody<'a>) {
        self.scope(&it.statements, it.span.end - 1);
        if self.awaits_slowly && self.in_async_generator {
            self.insertions.insert(it.span.end - 1, ";return void 0");
        }
    }

    fn visit_function(&mut self, it: &Function<'a>, flags: ScopeFlags) {
        self.in_function(it.r#async && it.generator, |this| walk::walk_function(this, it, flags));
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.in_function(false, |this| walk::walk_arrow_function_expression(this, it));
    }

    fn visit_await_expression(&mut self, it: &AwaitExpression<'a>) {
        self.awaited(&it.argument);
    }

    fn visit_yield_expression(&mut self, it: &YieldExpression<'a>) {
        match it.argument.as_ref().filter(|_| self.in_async_generator) {
            Some(iterable) if it.delegate => self.pass_to("ᐅ.delegate", iterable),
            Some(value) => self.awaited(value),
            None => walk::walk_yield_expression(self, it),
        }
    }

    fn visit_return_statement(&mut self, it: &ReturnStatement<'a>) {
        match it.argument.as_ref().filter(|_| self.in_async_generator) {
            Some(value) => self.awaited(value),
            None => walk::walk_return_statement(self, it),
        }
    }

    fn visit_import_expression(&mut self, it: &ImportExpression<'a>) {
        if it.phase.is_none() {
            let importer = format!("ᐅ.importer({})", serde_json::Value::from(self.referrer));
            self.insertions.replace(Span::sized(it.span.start, "import".len() as u32), &importer);
        }
        walk::walk_import_expression(self, it);
    }
}
