//! Records what html5ever wants built, as a list of steps.
//!
//! Making a node can fail, and html5ever's sink cannot. So the sink only takes notes, which `parser` carries out
//! before any script can look.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, ExpandedName, LocalName, QualName, local_name, ns};

/// Below this depth Chromium's parser makes an element the sibling of its parent.
const FLATTEN_DEPTH: u32 = 512;

/// A node's number: how many were made before it. The root is 0.
pub(super) type Id = usize;

pub(super) enum Step {
    Create(Created),
    Insert(Place, NodeOrText<Id>),
    Remove(Id),
    MoveChildren {
        from: Id,
        to: Id,
    },
    AddAttributes(Id, Vec<Attribute>),
    /// A control that is about to go into `parent` belongs to `form`.
    Associate {
        control: Id,
        form: Id,
        parent: Id,
    },
    Quirks,
}

pub(super) enum Created {
    Element { name: QualName, attributes: Vec<Attribute>, line: u64 },
    Comment(StrTendril),
    Doctype([StrTendril; 3]),
    ContentOf(Id),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Inside(Id),
    /// At the end of this node's parent.
    Beside(Id),
    Before(Id),
    /// Before a table, or inside `otherwise` if a script took the table out.
    Fostered {
        table: Id,
        otherwise: Id,
    },
}

/// What the tree builder needs to know about a node.
pub(super) struct Stub {
    pub(super) id: Id,
    name: QualName,
    depth: Cell<u32>,
    content: Option<Handle>,
    integrates_html: bool,
}

pub(super) type Handle = Rc<Stub>;

impl Stub {
    pub(super) fn new(id: Id, name: QualName) -> Self {
        Self { id, name, depth: Cell::new(0), content: None, integrates_html: false }
    }

    fn unnamed(id: Id) -> Handle {
        Rc::new(Self::new(id, QualName::new(None, ns!(), local_name!(""))))
    }
}

#[derive(Default)]
pub(super) struct Sink {
    pub(super) steps: RefCell<Vec<Step>>,
    pub(super) deepest: Cell<u32>,
    /// Set by whatever html5ever asks for.
    pub(super) was_used: Cell<bool>,
    pub(super) has_body: Cell<bool>,
    last_id: Cell<Id>,
    pub(super) line: Cell<u64>,
    /// A fragment is parsed into a made-up `html` element, which we let stand for the root.
    awaits_fragment_root: Cell<bool>,
}

impl Sink {
    pub(super) fn for_fragment() -> Self {
        Self { awaits_fragment_root: Cell::new(true), ..Self::default() }
    }

    /// Whether the newest node is an element of this name.
    pub(super) fn just_made(&self, local: LocalName) -> bool {
        let steps = self.steps.borrow();
        let newest = steps.iter().rfind(|step| matches!(step, Step::Create(_)));
        matches!(newest, Some(Step::Create(Created::Element { name, .. })) if name.local == local)
    }

    fn note(&self, step: Step) {
        self.was_used.set(true);
        self.steps.borrow_mut().push(step);
    }

    fn create(&self, node: Created) -> Id {
        self.note(Step::Create(node));
        self.last_id.update(|id| id + 1);
        self.last_id.get()
    }

    fn insert(&self, place: Place, depth: u32, child: NodeOrText<Handle>) {
        match child {
            NodeOrText::AppendNode(node) if node.id == 0 => {}
            NodeOrText::AppendNode(node) => {
                node.depth.set(depth);
                node.content.iter().for_each(|content| content.depth.set(depth));
                self.deepest.update(|deepest| deepest.max(depth));
                self.note(Step::Insert(place, NodeOrText::AppendNode(node.id)));
            }
            NodeOrText::AppendText(text) => {
                self.was_used.set(true);
                let mut steps = self.steps.borrow_mut();
                match steps.last_mut() {
                    Some(Step::Insert(last, NodeOrText::AppendText(run))) if *last == place => {
                        run.push_tendril(&text)
                    }
                    _ => steps.push(Step::Insert(place, NodeOrText::AppendText(text))),
                }
            }
        }
    }
}

impl TreeSink for Sink {
    type Handle = Handle;
    type Output = ();
    type ElemName<'a> = ExpandedName<'a>;

    fn finish(self) {}

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn get_document(&self) -> Handle {
        Stub::unnamed(0)
    }

    fn elem_name<'a>(&'a self, target: &'a Handle) -> ExpandedName<'a> {
        target.name.expanded()
    }

    fn create_element(
        &self,
        name: QualName,
        attributes: Vec<Attribute>,
        flags: ElementFlags,
    ) -> Handle {
        if self.awaits_fragment_root.take() {
            return Rc::new(Stub::new(0, name));
        }
        self.has_body.update(|has_body| has_body || name.local == local_name!("body"));
        let id =
            self.create(Created::Element { name: name.clone(), attributes, line: self.line.get() });
        Rc::new(Stub {
            content: flags.template.then(|| Stub::unnamed(self.create(Created::ContentOf(id)))),
            integrates_html: flags.mathml_annotation_xml_integration_point,
            ..Stub::new(id, name)
        })
    }

    fn create_comment(&self, text: StrTendril) -> Handle {
        Stub::unnamed(self.create(Created::Comment(text)))
    }

    fn create_pi(&self, target: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(format!("?{target} {data}?").into())
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        let depth = parent.depth.get();
        let flatten = depth > FLATTEN_DEPTH && matches!(child, NodeOrText::AppendNode(_));
        self.insert(
            if flatten { Place::Beside(parent.id) } else { Place::Inside(parent.id) },
            depth + 1,
            child,
        );
    }

    fn append_based_on_parent_node(
        &self,
        table: &Handle,
        otherwise: &Handle,
        child: NodeOrText<Handle>,
    ) {
        self.insert(
            Place::Fostered { table: table.id, otherwise: otherwise.id },
            table.depth.get(),
            child,
        );
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        self.insert(Place::Before(sibling.id), sibling.depth.get(), child);
    }

    fn append_doctype_to_document(
        &self,
        name: StrTendril,
        public_id: StrTendril,
        system_id: StrTendril,
    ) {
        let doctype = self.create(Created::Doctype([name, public_id, system_id]));
        self.note(Step::Insert(Place::Inside(0), NodeOrText::AppendNode(doctype)));
    }

    fn get_template_contents(&self, template: &Handle) -> Handle {
        template.content.as_ref().unwrap_or(template).clone()
    }

    fn same_node(&self, a: &Handle, b: &Handle) -> bool {
        Rc::ptr_eq(a, b)
    }

    fn set_quirks_mode(&self, mode: QuirksMode) {
        if mode == QuirksMode::Quirks {
            self.note(Step::Quirks);
        }
    }

    fn add_attrs_if_missing(&self, target: &Handle, attributes: Vec<Attribute>) {
        if target.id != 0 {
            self.note(Step::AddAttributes(target.id, attributes));
        }
    }

    fn associate_with_form(
        &self,
        control: &Handle,
        form: &Handle,
        (parent, _): (&Handle, Option<&Handle>),
    ) {
        // A form around a fragment has no number of its own.
        if form.id != 0 {
            self.note(Step::Associate { control: control.id, form: form.id, parent: parent.id });
        }
    }

    fn remove_from_parent(&self, target: &Handle) {
        self.note(Step::Remove(target.id));
    }

    fn reparent_children(&self, from: &Handle, to: &Handle) {
        self.note(Step::MoveChildren { from: from.id, to: to.id });
    }

    fn is_mathml_annotation_xml_integration_point(&self, handle: &Handle) -> bool {
        handle.integrates_html
    }

    fn set_current_line(&self, line: u64) {
        self.line.set(line);
    }

    fn allow_declarative_shadow_roots(&self, _: &Handle) -> bool {
        false
    }
}
