//! An HTML parser that stops at each script.

use std::iter::{from_fn, successors};
use std::rc::Rc;

use html5ever::interface::QuirksMode;
use html5ever::tokenizer::{BufferQueue, Tokenizer, TokenizerOpts};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use html5ever::{ParseOpts, TokenizerResult, driver, local_name};
use rquickjs::class::{Trace, Tracer};
use rquickjs::{Error, Exception, Object, Result};

use super::attributes::too_many_attributes;
use super::builder::Builder;
use super::markup_limits::{Excess, MAX_OPEN_ELEMENTS, excess, first_chunk};
use super::node::{NodeRef, js_class, with_text};
use super::sink::{Handle, Sink, Stub};
use crate::script::{Engine, Work};

/// Steps lie outside the script's heap, so they are carried out once there are this many.
const MAX_WAITING_STEPS: usize = 4096;

pub(super) struct Parser<'js> {
    tokenizer: Tokenizer<TreeBuilder<Handle, Sink>>,
    builder: Builder<'js>,
    source: Source,
}
js_class!(Parser, Writable);

impl<'js> Trace<'js> for Parser<'js> {
    fn trace<'a>(&self, tracer: Tracer<'a, 'js>) {
        self.builder.trace(tracer);
    }
}

impl<'js> Parser<'js> {
    /// Prepares to parse `html` into `root`: a document, or a fragment meant for the element `context`.
    pub(super) fn new(
        root: NodeRef<'js>,
        html: String,
        hooks: Object<'js>,
        context: Option<NodeRef<'js>>,
    ) -> Result<Self> {
        let tokenizer = TokenizerOpts { discard_bom: false, ..TokenizerOpts::default() };
        let document = root.document();
        let scripting_enabled = document.runs_scripts.get();
        let quirks_mode =
            if document.quirks.get() { QuirksMode::Quirks } else { QuirksMode::NoQuirks };
        let tree_builder = TreeBuilderOpts {
            scripting_enabled,
            quirks_mode,
            iframe_srcdoc: document.is_srcdoc.get(),
            ..TreeBuilderOpts::default()
        };
        let options = ParseOpts { tokenizer, tree_builder };
        let parser = match context {
            Some(context) => {
                let stub = |element: NodeRef<'js>| Rc::new(Stub::new(0, element.name.clone()));
                // Only a form's tags are affected by one around them, so other markup is spared the climb.
                let has_form_tag =
                    html.as_bytes().windows(4).any(|word| word.eq_ignore_ascii_case(b"form"));
                let form = successors(has_form_tag.then(|| context.clone()), NodeRef::parent)
                    .find(|above| above.is_html() && above.name.local == local_name!("form"));
                driver::parse_fragment_for_element(
                    Sink::for_fragment(),
                    options,
                    stub(context),
                    scripting_enabled,
                    form.map(stub),
                )
            }
            None => driver::parse_document(Sink::default(), options),
        };
        Ok(Self {
            tokenizer: parser.tokenizer,
            builder: Builder::new(root, hooks)?,
            source: Source::new(html),
        })
    }

    /// Parses the source up to the end of the next script, and returns that. `None` is the end of the source.
    pub(super) fn resume(&mut self) -> Result<Option<NodeRef<'js>>> {
        let script = self.advance(|rest| rest.len())?;
        self.build(script)
    }

    /// Like [`resume`](Self::resume), but stops at the first place where Chromium's parser could yield: before the next
    /// tag, once there is a body.
    pub(super) fn resume_briefly(&mut self) -> Result<Option<NodeRef<'js>>> {
        loop {
            let script = self.advance(|rest| next_tag(rest, 1))?;
            if script.is_some() || self.has_body() || self.source.rest().is_empty() {
                return self.build(script);
            }
        }
    }

    /// Like [`resume`](Self::resume), but stops before the first tag at or past `offset`.
    pub(super) fn resume_up_to(&mut self, offset: usize) -> Result<Option<NodeRef<'js>>> {
        let least = offset.saturating_sub(self.offset());
        let script = self.advance(|rest| next_tag(rest, least))?;
        self.build(script)
    }

    /// How many bytes of the source have been read.
    pub(super) fn offset(&self) -> usize {
        self.source.offset
    }

    pub(super) fn has_body(&self) -> bool {
        self.tokenizer.sink.sink.has_body.get()
    }

    /// Whether more than white space and end tags is left.
    pub(super) fn has_content_left(&self) -> bool {
        let mut rest = self.source.rest().trim_ascii_start();
        while let Some((_, after)) = rest.strip_prefix("</").and_then(|tag| tag.split_once('>')) {
            rest = after.trim_ascii_start();
        }
        !rest.is_empty()
    }

    /// Reads so many bytes of the rest of the source, or up to the end of a script among them.
    fn advance(&mut self, length: impl Fn(&str) -> usize) -> Result<Option<Handle>> {
        let text = Rc::clone(&self.source.text);
        let rest = &text[self.source.offset..];
        let (script, consumed) = self.tokenize(&rest[..length(rest)])?;
        self.source.offset += consumed;
        Work::ParseMarkup.charge(self.builder.node(0).ctx(), consumed);
        Ok(script)
    }

    /// Parses what a script wrote. Returns the script that it stopped at, if any, and the text after that.
    pub(super) fn write(&mut self, html: &str) -> Result<(Option<NodeRef<'js>>, String)> {
        let (script, consumed) = self.tokenize(html)?;
        Work::ParseMarkup.charge(self.builder.node(0).ctx(), consumed);
        Ok((self.build(script)?, html[consumed..].to_owned()))
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        self.tokenizer.end();
        self.build(None).map(drop)
    }

    /// The line of the last token that was read.
    pub(super) fn line(&self) -> u64 {
        self.tokenizer.sink.sink.line.get().max(1)
    }

    /// The line and column, from 1, where the text of the script that `resume` just returned begins.
    pub(super) fn script_position(&mut self, script: &NodeRef<'js>) -> Result<(u32, u32)> {
        let length = with_text(script.text_content()?, |text| text.chars().count())?;
        let parsed = &self.source.text[..self.source.offset];
        let content = &parsed[..parsed.rfind("</").unwrap_or(0)];
        let start = content
            .char_indices()
            .rev()
            .take(length)
            .last()
            .map_or(content.len(), |(offset, _)| offset);
        Ok(self.source.position_of(start))
    }

    /// Returns the first script of `html`, if any, and how many bytes were read.
    fn tokenize(&mut self, html: &str) -> Result<(Option<Handle>, usize)> {
        let input = BufferQueue::default();
        let mut fed = 0;
        while fed < html.len() || !input.is_empty() {
            let rest = &html[fed..];
            let chunk = first_chunk(rest);
            input.push_back(chunk.into());
            fed += chunk.len();
            let result = self.tokenizer.feed(&input);
            self.check_limits(rest)?;
            self.build_backlog()?;
            if let TokenizerResult::Script(script) = result {
                let unread: usize = from_fn(|| input.pop_front()).map(|buffer| buffer.len()).sum();
                return Ok((Some(script), fed.saturating_sub(unread)));
            }
        }
        Ok((None, fed))
    }

    /// `rest` is the text from the start of the last chunk on.
    fn check_limits(&self, rest: &str) -> Result<()> {
        let (sink, ctx) = (&self.tokenizer.sink.sink, self.builder.node(0).ctx());
        if Engine::of(ctx).is_halted() {
            return Err(Error::Exception);
        }
        match excess(sink, rest) {
            Some(Excess::Attributes) => Err(too_many_attributes(ctx)),
            Some(Excess::Nesting) => {
                let message = format!(
                    "The HTML nests more than {MAX_OPEN_ELEMENTS} elements, which is the parser's limit"
                );
                Err(Exception::throw_range(ctx, &message))
            }
            None => Ok(()),
        }
    }

    /// The last step stays, since it may be a text that goes on.
    fn build_backlog(&mut self) -> Result<()> {
        let steps = self.tokenizer.sink.sink.steps.get_mut();
        if steps.len() <= MAX_WAITING_STEPS {
            return Ok(());
        }
        steps.drain(..steps.len() - 1).try_for_each(|step| self.builder.apply(step))
    }

    fn build(&mut self, script: Option<Handle>) -> Result<Option<NodeRef<'js>>> {
        for step in self.tokenizer.sink.sink.steps.take() {
            self.builder.apply(step)?;
        }
        self.builder.pause();
        Ok(script.map(|script| self.builder.node(script.id).clone()))
    }
}

/// Where the first tag after `skipped` bytes begins, or else the end.
fn next_tag(html: &str, skipped: usize) -> usize {
    html.bytes().skip(skipped).position(|it| it == b'<').map_or(html.len(), |at| at + skipped)
}

/// The text of a page, and how far it has been read.
struct Source {
    text: Rc<String>,
    offset: usize,
    /// The last offset asked about, with its line and column.
    landmark: (usize, u32, u32),
}

impl Source {
    /// The tokenizer would turn CRLF into LF too. Doing it first lets a script's length lead back to its start.
    fn new(text: String) -> Self {
        let text =
            if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
        Self { text: Rc::new(text), offset: 0, landmark: (0, 1, 1) }
    }

    fn rest(&self) -> &str {
        &self.text[self.offset..]
    }

    fn position_of(&mut self, offset: usize) -> (u32, u32) {
        let (from, mut line, mut column) = self.landmark;
        for character in self.text.get(from..offset).unwrap_or_default().chars() {
            (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        self.landmark = (offset.max(from), line, column);
        (line, column)
    }
}
