'use strict';

// Which interface each element has. An interface is made when its first element is, or when a script names it.

const { defineInterface, refuse } = require('../../../web/js/webidl.js');
const bases = require('./html_element.js');
const { include } = require('./mixins.js');
const { reflect } = require('./reflect.js');
const { HTML, SVG } = require('./tags.js');

/**
 * @typedef {import('./reflect.js').Reflections & Details} Definition
 * @typedef {object} Details
 * @property {string} [tags] The elements' names, if not just the interface's in lower case.
 * @property {string} [parent]
 * @property {() => object[]} [members]
 * @property {string[]} [lacks] Methods that fail by name.
 */

const special = () => require('./special_elements.js');
const fields = () => require('./fields.js');
const choices = () => require('./select.js');
const tables = () => require('./tables.js');

/**
 * Each `HTML…Element`, by the middle of its name.
 * @type {Record<string, Definition>}
 */
const DEFINITIONS = {
  Anchor: {
    tags: 'a',
    strings: 'download hreflang name rel target type',
    urls: 'href',
    members: () => [special().Hyperlink],
  },
  Area: { strings: 'alt coords rel shape target', urls: 'href', members: () => [special().Hyperlink] },
  Audio: { parent: 'Media' },
  Base: { strings: 'target', urls: 'href' },
  Body: { members: () => [special().windowHandlers()] },
  BR: {},
  Button: {
    strings: 'name value',
    flags: 'disabled formNoValidate',
    members: () => [fields().Control, fields().Button],
  },
  Canvas: { numbers: 'width:300 height:150', lacks: ['getContext', 'toBlob', 'toDataURL'] },
  Data: { strings: 'value' },
  DataList: {},
  Details: { strings: 'name', flags: 'open' },
  Dialog: { flags: 'open', members: () => [special().Dialog] },
  Div: {},
  DList: { tags: 'dl' },
  Embed: { strings: 'type', urls: 'src' },
  FieldSet: { strings: 'name', flags: 'disabled', members: () => [fields().Control, fields().FieldSet] },
  Form: {
    strings: 'acceptCharset autocomplete enctype name target',
    flags: 'noValidate',
    members: () => [require('./form.js').Form],
  },
  Frame: { strings: 'name scrolling', urls: 'src', members: () => [require('./iframe.js').FrameOwner] },
  FrameSet: { strings: 'cols rows', members: () => [special().windowHandlers()] },
  Head: {},
  Heading: { tags: 'h1 h2 h3 h4 h5 h6' },
  HR: {},
  Html: {},
  IFrame: {
    strings:
      'align allow frameBorder height loading marginHeight marginWidth name referrerPolicy scrolling srcdoc width',
    flags: 'allowFullscreen',
    urls: 'longDesc src',
    members: () => [require('./iframe.js').FrameOwner, require('./iframe.js').IFrame],
  },
  Image: {
    tags: 'img',
    strings: 'alt crossOrigin decoding loading sizes srcset',
    urls: 'src',
    members: () => [require('./images.js').Picture],
    lacks: ['decode'],
  },
  Input: {
    strings: 'accept alt autocomplete defaultValue max min name pattern placeholder step',
    flags: 'defaultChecked disabled formNoValidate multiple readOnly required',
    numbers: 'maxLength:-1 minLength:-1 size:20',
    urls: 'src',
    members: () => [fields().Control, fields().TextField, fields().Input],
    lacks: ['showPicker', 'stepDown', 'stepUp'],
  },
  Label: { strings: 'htmlFor', members: () => [fields().Label] },
  Legend: {},
  LI: { numbers: 'value' },
  Link: { strings: 'as crossOrigin integrity media rel type', flags: 'disabled', urls: 'href' },
  Map: { strings: 'name' },
  Media: {
    tags: '',
    strings: 'preload',
    flags: 'autoplay controls loop',
    urls: 'src',
    lacks: ['load', 'pause', 'play'],
  },
  Menu: {},
  Meta: { strings: 'content httpEquiv name' },
  Meter: { members: () => [special().Gauge] },
  Mod: { tags: 'del ins', strings: 'dateTime', urls: 'cite' },
  Object: { strings: 'name type', urls: 'data' },
  OList: { tags: 'ol', strings: 'type', flags: 'reversed', numbers: 'start:1' },
  OptGroup: { strings: 'label', flags: 'disabled' },
  Option: { flags: 'defaultSelected disabled', members: () => [choices().OptionMembers] },
  Output: { strings: 'name', members: () => [fields().Control, fields().Output] },
  Paragraph: { tags: 'p' },
  Picture: {},
  Pre: {},
  Progress: { members: () => [special().Gauge] },
  Quote: { tags: 'blockquote q', urls: 'cite' },
  Script: {
    strings: 'charset crossOrigin integrity type',
    flags: 'defer noModule',
    urls: 'src',
    members: () => [special().OwnText, special().Script],
  },
  Select: {
    strings: 'autocomplete name',
    flags: 'disabled multiple required',
    numbers: 'size',
    members: () => [fields().Control, choices().Select],
  },
  Slot: { strings: 'name' },
  Source: { strings: 'media sizes srcset type', urls: 'src' },
  Span: {},
  Style: { strings: 'media type' },
  Table: { members: () => [tables().Rows, tables().Table] },
  TableCaption: { tags: 'caption' },
  TableCell: {
    tags: 'td th',
    strings: 'headers scope',
    numbers: 'colSpan:1 rowSpan:1',
    members: () => [tables().Cell],
  },
  TableCol: { tags: 'col colgroup', numbers: 'span:1' },
  TableRow: { tags: 'tr', members: () => [tables().Row] },
  TableSection: { tags: 'tbody tfoot thead', members: () => [tables().Rows] },
  Template: { members: () => [special().Template] },
  TextArea: {
    strings: 'autocomplete name placeholder wrap',
    flags: 'disabled readOnly required',
    numbers: 'cols:20 maxLength:-1 minLength:-1 rows:2',
    members: () => [fields().Control, fields().TextField, fields().TextArea],
  },
  Time: { strings: 'dateTime' },
  Title: { members: () => [special().OwnText] },
  Track: { strings: 'kind label srclang', urls: 'src' },
  UList: { tags: 'ul' },
  Unknown: { tags: '' },
  Video: { parent: 'Media', numbers: 'width height', urls: 'poster' },
};

/** The elements that have no interface of their own. */
const PLAIN = `abbr address article aside b bdi bdo big center cite code dd dfn dt em figcaption figure footer
  header hgroup i kbd main mark nav nobr noscript rp rt ruby s samp search section small strike strong sub summary sup
  tt u var wbr`;

/** @type {Map<string, any>} */
const made = new Map();

/** @type {(name: string, parent: any, definition?: Definition) => Function} */
function derive(name, parent, { tags: _tags, parent: _parent, members, lacks = [], ...reflections } = {}) {
  const type = Object.defineProperty(class extends parent {}, 'name', { value: name });
  reflect(type, reflections);
  include(type, ...(members?.() ?? []));
  refuse(type, lacks);
  defineInterface(type);
  if (name === 'HTMLFormElement') require('./form.js').exposeControls(type);
  made.set(name, type);
  return type;
}

/** @type {(middle: string) => Function} */
function htmlInterface(middle) {
  const [name, definition] = [`HTML${middle}Element`, DEFINITIONS[middle]];
  return (
    made.get(name) ?? derive(name, definition.parent ? htmlInterface(definition.parent) : bases.HTMLElement, definition)
  );
}

const svgRoot = () => made.get('SVGSVGElement') ?? derive('SVGSVGElement', bases.SVGElement);

/** @type {(namespace: string | null, name: string) => Function} */
function interfaceFor(namespace, name) {
  if (namespace === SVG) return name === 'svg' ? svgRoot() : bases.SVGElement;
  if (namespace === 'http://www.w3.org/1998/Math/MathML') return bases.MathMLElement;
  if (namespace !== HTML) return require('./element.js').Element;
  for (const middle in DEFINITIONS) {
    if (` ${DEFINITIONS[middle].tags ?? middle.toLowerCase()} `.includes(` ${name} `)) return htmlInterface(middle);
  }
  return name.includes('-') || PLAIN.split(/\s+/).includes(name) ? bases.HTMLElement : htmlInterface('Unknown');
}

/** Also has each interface under its full name, for the window's globals. */
const interfaces = {
  interfaceFor,
  get SVGSVGElement() {
    return svgRoot();
  },
};
for (const middle in DEFINITIONS)
  Object.defineProperty(interfaces, `HTML${middle}Element`, { get: () => htmlInterface(middle) });

module.exports = interfaces;
