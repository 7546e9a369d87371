'use strict';
// `URL` and `URLSearchParams`. The parser is in `../url.rs`.

const native = require('native:url');
const { PairList } = require('./pair_list.js');
const { definePairIteration } = require('./pairs.js');
const { defineInterface, isObject, requireArguments } = require('./webidl.js');

/** @typedef {[name: string, value: string]} Pair */

const PARTS = 'href origin protocol username password host hostname port pathname search hash'.split(' ');
const SEARCH = PARTS.indexOf('search');
const inspectCustom = Symbol.for('nodejs.util.inspect.custom');

/** @type {(value: unknown) => string} */
const toText = (value) => `${value}`.toWellFormed();

/** @type {(query: string) => Pair[]} */
const parseQuery = (query) => native.parseQuery(query.startsWith('?') ? query.slice(1) : query);

/**
 * @param {any} init
 * @returns {Pair[]}
 */
function pairsFrom(init) {
  if (!isObject(init)) return parseQuery(`${init}`);
  /** @type {any[][]} */
  const pairs =
    Symbol.iterator in init ? Array.from(/** @type {any} */ (init), (pair) => [...pair]) : Object.entries(init);
  if (pairs.every((pair) => pair.length === 2)) return pairs.map(([name, value]) => [toText(name), toText(value)]);
  throw require('host:errors').invalidQueryPair();
}

/** @type {(value: unknown) => string | undefined} */
const toOptionalText = (value) => (value === undefined ? undefined : toText(value));

/** @type {(params: URLSearchParams, query: string, onChange: () => void) => void} */
let attach;
/** @type {(params: URLSearchParams) => string} */
let serialize;

class URLSearchParams {
  /** @type {InstanceType<typeof PairList<string>>} */
  #pairs;
  /** @type {(() => void) | undefined} Tells the URL that these belong to. */
  #onChange;

  static {
    attach = (params, query, onChange) => {
      params.#pairs = new PairList(parseQuery(query));
      params.#onChange = onChange;
    };
    const encode = (/** @type {Pair} */ pair) => pair.map((part) => native.encodeQueryPart(part)).join('=');
    serialize = (params) => params.#pairs.all().map(encode).join('&');
  }

  /** @param {unknown} [init] */
  constructor(init = '') {
    this.#pairs = new PairList(pairsFrom(init));
  }

  get size() {
    return this.#pairs.size;
  }

  /** @type {(name: unknown, value: unknown) => void} */
  append(name, value) {
    requireArguments(arguments.length, 2, "execute 'append' on 'URLSearchParams'");
    this.#pairs.append(toText(name), toText(value));
    this.#onChange?.();
  }

  /** @type {(name: unknown, value?: unknown) => void} */
  delete(name, value = undefined) {
    this.#pairs.delete(toText(name), toOptionalText(value));
    this.#onChange?.();
  }

  /** @param {unknown} name */
  get(name) {
    return this.#pairs.get(toText(name));
  }

  /** @param {unknown} name */
  getAll(name) {
    return this.#pairs.getAll(toText(name));
  }

  /** @type {(name: unknown, value?: unknown) => boolean} */
  has(name, value = undefined) {
    return this.#pairs.has(toText(name), toOptionalText(value));
  }

  /** @type {(name: unknown, value: unknown) => void} */
  set(name, value) {
    requireArguments(arguments.length, 2, "execute 'set' on 'URLSearchParams'");
    this.#pairs.set(toText(name), toText(value));
    this.#onChange?.();
  }

  sort() {
    this.#pairs = new PairList(this.#pairs.all().toSorted(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0)));
    this.#onChange?.();
  }

  /** @returns {Generator<Pair>} */
  *entries() {
    for (let i = 0; i < this.#pairs.size; i++) yield [...this.#pairs.at(i)];
  }

  toString() {
    return serialize(this);
  }

  /** @type {(depth: number, options: any, inspect: Function) => string} */
  [inspectCustom](depth, options, inspect) {
    if (depth < 0) return options.stylize('[Object]', 'special');
    const entries = this.#pairs.all().map((pair) => pair.map((part) => inspect(part, options)).join(' => '));
    const line = entries.join(', ');
    const body = line.length + 2 > options.breakLength ? `\n  ${entries.join(',\n  ')} ` : line && ` ${line} `;
    return `${this.constructor.name} {${body}}`;
  }
}

/** @type {(input: unknown, base?: unknown) => string[] | undefined} */
const parse = (input, base) => (base === undefined ? native.parse(`${input}`) : native.parse(`${input}`, `${base}`));

/** @type {(action: string, input: unknown, base?: unknown) => never} */
function refuseUrl(action, input, base) {
  throw require('host:errors').invalidUrl(action, input, base, base === undefined || parse(base) ? 'input' : 'base');
}

class URL {
  /** @type {string[]} */
  #parts;
  /** @type {URLSearchParams | undefined} */
  #params;
  /** Whether `#params` has changed since the parts were made. They catch up when the query is read. */
  #isStale = false;

  static {
    PARTS.forEach((part, index) => {
      /** @type {PropertyDescriptor & ThisType<URL>} */
      const accessor = {
        configurable: true,
        get() {
          return (part === 'href' || part === 'search' ? this.#freshParts() : this.#parts)[index];
        },
        set(value) {
          this.#set(part, `${value}`);
        },
      };
      Object.defineProperty(this.prototype, part, part === 'origin' ? { ...accessor, set: undefined } : accessor);
    });
  }

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  constructor(input, base = undefined) {
    requireArguments(arguments.length, 1, "construct 'URL'");
    this.#parts = parse(input, base) ?? refuseUrl("construct 'URL'", input, base);
  }

  /** @type {(input: unknown, base?: unknown) => boolean} */
  static canParse(input, base = undefined) {
    return parse(input, base) !== undefined;
  }

  /** @type {(input: unknown, base?: unknown) => URL | null} */
  static parse(input, base = undefined) {
    return parse(input, base) ? new URL(input, base) : null;
  }

  /** @param {unknown} blob */
  static createObjectURL(blob) {
    return require('host:object_urls').createObjectURL(blob);
  }

  /** @param {unknown} url */
  static revokeObjectURL(url) {
    require('host:object_urls').revokeObjectURL(url);
  }

  /** @type {(part: string, value: string) => void} */
  #set(part, value) {
    if (part === 'href') this.#parts = parse(value) ?? refuseUrl("set the 'href' property on 'URL'", value);
    else this.#update(part, value);
    if (this.#params && (part === 'href' || part === 'search')) this.#attach(this.#params);
  }

  #freshParts() {
    if (this.#isStale && this.#params) this.#update('search', serialize(this.#params));
    this.#isStale = false;
    return this.#parts;
  }

  /** @type {(part: string, value: string) => void} */
  #update(part, value) {
    this.#parts = native.update(this.#parts[0], part, value) ?? this.#parts;
  }

  /** @param {URLSearchParams} params */
  #attach(params) {
    this.#isStale = false;
    attach(params, this.#parts[SEARCH], () => (this.#isStale = true));
    return params;
  }

  get searchParams() {
    return (this.#params ??= this.#attach(new URLSearchParams()));
  }

  toString() {
    return this.#freshParts()[0];
  }

  toJSON() {
    return this.#freshParts()[0];
  }

  /** @type {(depth: number, options: any, inspect: Function) => unknown} */
  [inspectCustom](depth, options, inspect) {
    if (depth < 0) return this;
    const shown = PARTS.toSpliced(SEARCH + 1, 0, 'searchParams').map((part) => [part, Reflect.get(this, part)]);
    return `${this.constructor.name} ${inspect(Object.fromEntries(shown), options)}`;
  }
}

definePairIteration(URLSearchParams.prototype);
defineInterface(URL);
defineInterface(URLSearchParams);

module.exports = { URL, URLSearchParams };
