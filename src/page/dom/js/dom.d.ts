/** The document tree. Implemented in `../bindings.rs`. Each function throws a TypeError for a `Node` that is none. */
declare module 'native:dom' {
  /** Opaque: builtins never use a node's public members, which a script may have replaced. */
  export type Node = object;
  export type Parser = object;
  export type Selector = object;
  /** A local name, a namespace and a prefix. */
  export type AttributeName = [string, string | null, string | null];

  /** What all nodes of one kind and name share. */
  export interface Tag {
    nodeType: number;
    nodeName: string;
    /** The local name. */
    name: string;
    namespace: string | null;
    prefix: string | null;
    /** The local name of an HTML element, and '' for any other node. */
    html: string;
    prototype: object;
    /** Whether `reactions.js` hears of changes to such an element. */
    reactive: boolean;
  }

  /** What the parser leaves to JavaScript. None of these may run a page's script. */
  export interface ParserHooks {
    textTag: Tag;
    commentTag: Tag;
    elementTag(namespace: string, name: string): Tag;
    doctype(document: Node, name: string, publicId: string, systemId: string): Node;
    contentOf(template: Node): Node;
    /** For an element that is reactive or has an `on…` attribute. */
    created(element: Node, line: number): void;
    /** For a node that an observer may be watching. */
    inserted(node: Node): void;
    /** For a reactive element. */
    connected(element: Node): void;
    remove(node: Node): void;
    appendText(text: Node, data: string): void;
    addAttribute(element: Node, name: string, value: string): void;
    /** For a control that belongs to a form which the markup closed too early. */
    associate(control: Node, form: Node, parent: Node): void;
    /** For an element of a document's markup. Returns whether a live list needs to hear of the next one too. */
    moved(element: Node): boolean;
  }

  export function createTag(shape: Tag): Tag;
  export function createNode(tag: Tag, document: Node | null, data?: string): Node;
  /** A node with the same tag, data and attributes. */
  export function copyNode(node: Node, document: Node | null): Node;
  export function isNode(value: unknown): value is Node;
  export function tagOf(node: Node): Tag;
  /** The content of a text or comment, or a doctype's name. */
  export function dataOf(node: Node): string;
  export function setData(node: Node, data: string): void;
  /** A private object for whatever else there is to remember about a node. It is made when first asked for. */
  export function stateOf(node: Node): Record<string, any>;
  export function peekState(node: Node): Record<string, any> | undefined;
  export function inQuirksMode(document: Node): boolean;
  export function leaveQuirksMode(document: Node): void;
  /** Marks a document in which scripts run, where `noscript` holds text rather than elements. */
  export function enableScripts(document: Node): void;
  /** Marks a document that is in no quirks mode even without a doctype. */
  export function markAsSrcdoc(document: Node): void;
  /** An object with a property for each name that `lookup` finds. */
  export function namedProperties(lookup: (name: string | symbol) => object | null): object;

  export function parentOf(node: Node): Node | null;
  export function firstChildOf(node: Node): Node | null;
  export function lastChildOf(node: Node): Node | null;
  export function previousOf(node: Node): Node | null;
  export function nextOf(node: Node): Node | null;
  /** The document that a node belongs to, or is. */
  export function documentOf(node: Node): Node;
  /** A template's content, or that fragment's template. */
  export function partnerOf(node: Node): Node | null;
  export function isConnected(node: Node): boolean;
  export function childCount(node: Node, elementsOnly: boolean): number;
  export function descendantCount(node: Node): number;
  /** Changes whenever the list of children does. */
  export function childVersion(node: Node): number;
  export function childrenOf(node: Node): Node[];
  export function childAt(node: Node, index: number, elementsOnly: boolean): Node | null;
  export function previousElementOf(node: Node): Node | null;
  export function nextElementOf(node: Node): Node | null;
  export function indexOf(node: Node): number;
  /** Whether `node` comes before another of the same tree. */
  export function precedes(node: Node, other: Node): boolean;
  /** The next node in tree order, inside `root`. */
  export function following(node: Node, root: Node): Node | null;
  export function contains(ancestor: Node, node: Node): boolean;
  export function textOf(node: Node): string;

  /** Whether putting `node` into `parent` would put it inside itself. */
  export function wouldEnclose(node: Node, parent: Node): boolean;
  /** Inserts a parentless node, unchecked. Returns the reactive elements that this connected. */
  export function link(parent: Node, node: Node, next: Node | null): Node[] | undefined;
  /** Appends a new node if that needs no checks or reactions. Returns bits that describe it, or 0 if it did not. */
  export function appendPlainly(parent: Node, node: Node): number;
  export function unlink(node: Node): void;
  export function adopt(node: Node, document: Node): void;
  export function pair(template: Node, content: Node): void;
  /** Marks a node as one that observers are registered on. */
  export function watch(node: Node): void;
  export function nearestWatched(node: Node): Node | null;
  export function watchedAbove(node: Node): Node | null;

  export function getAttribute(element: Node, qualifiedName: string): string | null;
  export function getAttributeNS(element: Node, name: string, namespace: string | null): string | null;
  export function findAttribute(element: Node, qualifiedName: string): AttributeName | undefined;
  export function attributeNames(element: Node): AttributeName[];
  export function attributeCount(element: Node): number;
  export function attributeAt(element: Node, index: number): AttributeName | undefined;
  /** Keeps a `style` attribute that was just added behind any added later, until the attributes are listed. */
  export function keepStyleLast(element: Node): void;
  export function hasHandlerAttribute(element: Node): boolean;
  /** Sets an attribute, or with `null` removes it. Returns its old value. */
  export function putAttribute(
    element: Node,
    name: string,
    value: string | null,
    namespace?: string | null,
    prefix?: string | null,
  ): string | null;

  /** `notes` is an object that lasts for one search. A pseudo-class that takes a word has `()` in its key. */
  export type PseudoClass = (element: Node, notes: Record<string, any>, word: string) => boolean;
  export function parseSelector(text: string, pseudoClasses: Record<string, PseudoClass>): Selector | undefined;
  export function queryAll(root: Node, selector: Selector, most: number | undefined): Node[];
  export function queryFirst(root: Node, selector: Selector): Node | null;
  /** The element if it matches, or with `climb` the nearest ancestor that does. */
  export function closest(element: Node, selector: Selector, climb: boolean): Node | null;
  export function elementById(root: Node, id: string): Node | null;

  /** With a `context`, parses a fragment as that element's content. */
  export function createParser(root: Node, html: string, hooks: ParserHooks, context: Node | null): Parser;
  /** Parses to the end of the next script, and returns it. `null` is the end of the source. */
  export function resumeParser(parser: Parser): Node | null;
  /** The same, but it stops before the next tag once there is a body, and returns null there too. */
  export function resumeParserBriefly(parser: Parser): Node | null;
  /** The same, but it stops before the first tag at or past `offset`. */
  export function resumeParserUpTo(parser: Parser, offset: number): Node | null;
  /** How many bytes of the source have been read. */
  export function parserOffset(parser: Parser): number;
  export function parserHasBody(parser: Parser): boolean;
  /** Whether more than white space and end tags is left. */
  export function parserHasContentLeft(parser: Parser): boolean;
  /** Parses other text first. Returns the script that it stopped at, and the rest of the text. */
  export function writeToParser(parser: Parser, html: string): [Node | null, string];
  export function finishParser(parser: Parser): void;
  /** The line that the parser has reached. */
  export function parserLine(parser: Parser): number;
  /** The line and column of the text of the script that `resumeParser` just returned. */
  export function scriptPosition(parser: Parser, script: Node): [number, number];
  export function serialize(node: Node, outer: boolean): string;
  /** Each declaration's name, value and importance. */
  export function parseDeclarations(text: string): [string, string, boolean][];

  /** The name of the encoding that a label stands for. */
  export function encodingName(label: string): string | undefined;
  /** Makes `address` absolute, with its query in this encoding. */
  export function resolveUrlIn(encoding: string, address: string, base: string): string | undefined;

  /** The width and height in the header of a bitmap that Chromium can show. */
  export function bitmapSize(file: Uint8Array): [number, number] | undefined;
}
