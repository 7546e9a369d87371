'use strict';
// `URL` and `URLSearchParams`. The parser is in `../url.rs`.

const { isNode } = require('native:host');
const native = require('native:url');
const { definePairIteration } = require('./pairs.js');
const { refusal } = require('./refusal.js');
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
  // Chromium really says what it failed to do twice.
  const reason = "Failed to construct 'URLSearchParams': Sequence initializer must only contain pair elements";
  const message = 'Each query pair must be an iterable [name, value] tuple';
  throw refusal(TypeError, "construct 'URLSearchParams'", reason, 'ERR_INVALID_TUPLE', message);
}

/** @type {(params: URLSearchParams, query: string, onChange: (query: string) => void) => void} */
let attach;

class URLSearchParams {
  /** @type {Pair[]} */
  #pairs;
  /** @type {((query: string) => void) | undefined} Tells the URL that these belong to. */
  #onChange;

  static {
    attach = (params, query, onChange) => {
      params.#pairs = parseQuery(query);
      params.#onChange = onChange;
    };
  }

  /** @param {unknown} [init] */
  constructor(init = '') {
    this.#pairs = pairsFrom(init);
  }

  #serialize() {
    return this.#pairs.map((pair) => pair.map((part) => native.encodeQueryPart(part)).join('=')).join('&');
  }

  #changed() {
    this.#onChange?.(this.#serialize());
  }

  /** @type {(name: unknown, value?: unknown) => (pair: Pair) => boolean} */
  #matcher(name, value) {
    const [wantedName, wantedValue] = [toText(name), value === undefined ? undefined : toText(value)];
    return (pair) => pair[0] === wantedName && (wantedValue === undefined || pair[1] === wantedValue);
  }

  get size() {
    return this.#pairs.length;
  }

  /** @type {(name: unknown, value: unknown) => void} */
  append(name, value) {
    requireArguments(arguments.length, 2, "execute 'append' on 'URLSearchParams'");
    this.#pairs.push([toText(name), toText(value)]);
    this.#changed();
  }

  /** @type {(name: unknown, value?: unknown) => void} */
  delete(name, value = undefined) {
    const matches = this.#matcher(name, value);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#changed();
  }

  /** @param {unknown} name */
  get(name) {
    return this.#pairs.find(this.#matcher(name))?.[1] ?? null;
  }

  /** @param {unknown} name */
  getAll(name) {
    return this.#pairs.filter(this.#matcher(name)).map((pair) => pair[1]);
  }

  /** @type {(name: unknown, value?: unknown) => boolean} */
  has(name, value = undefined) {
    return this.#pairs.some(this.#matcher(name, value));
  }

  /** @type {(name: unknown, value: unknown) => void} */
  set(name, value) {
    requireArguments(arguments.length, 2, "execute 'set' on 'URLSearchParams'");
    const matches = this.#matcher(name);
    const first = this.#pairs.findIndex(matches);
    this.#pairs = this.#pairs.filter((pair, index) => index === first || !matches(pair));
    this.#pairs[first < 0 ? this.#pairs.length : first] = [toText(name), toText(value)];
    this.#changed();
  }

  sort() {
    this.#pairs.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0));
    this.#changed();
  }

  /** @returns {Generator<Pair>} */
  *entries() {
    for (let i = 0; i < this.#pairs.length; i++) yield [...this.#pairs[i]];
  }

  toString() {
    return this.#serialize();
  }

  /** @type {(depth: number, options: any, inspect: Function) => string} */
  [inspectCustom](depth, options, inspect) {
    if (depth < 0) return options.stylize('[Object]', 'special');
    const entries = this.#pairs.map((pair) => pair.map((part) => inspect(part, options)).join(' => '));
    const line = entries.join(', ');
    const body = line.length + 2 > options.breakLength ? `\n  ${entries.join(',\n  ')} ` : line && ` ${line} `;
    return `${this.constructor.name} {${body}}`;
  }
}

/** @type {(input: unknown, base?: unknown) => string[] | undefined} */
const parse = (input, base) => (base === undefined ? native.parse(`${input}`) : native.parse(`${input}`, `${base}`));

/** @type {(action: string, input: unknown, base?: unknown) => never} */
function refuseUrl(action, input, base) {
  const reason = base === undefined || parse(base) ? 'Invalid URL' : 'Invalid base URL';
  const error = refusal(TypeError, action, reason, 'ERR_INVALID_URL', 'Invalid URL');
  if (isNode) Object.assign(error, { input: `${input}` }, base !== undefined && { base: `${base}` });
  throw error;
}

/** @returns {any} */
function objectUrls() {
  if (isNode) throw require('../../node/js/lib/errors.js').unsupported('An object URL');
  return require('../../browser/net/js/blob.js');
}

class URL {
  /** @type {string[]} */
  #parts;
  /** @type {URLSearchParams | undefined} */
  #params;

  static {
    PARTS.forEach((part, index) => {
      /** @type {PropertyDescriptor & ThisType<URL>} */
      const accessor = {
        configurable: true,
        get() {
          return this.#parts[index];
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
    return objectUrls().createObjectURL(blob);
  }

  /** @param {unknown} url */
  static revokeObjectURL(url) {
    objectUrls().revokeObjectURL(url);
  }

  /** @type {(part: string, value: string) => void} */
  #set(part, value) {
    if (part === 'href') this.#parts = parse(value) ?? refuseUrl("set the 'href' property on 'URL'", value);
    else this.#update(part, value);
    if (this.#params) this.#attach(this.#params);
  }

  /** @type {(part: string, value: string) => void} */
  #update(part, value) {
    this.#parts = native.update(this.#parts[0], part, value) ?? this.#parts;
  }

  /** @param {URLSearchParams} params */
  #attach(params) {
    attach(params, this.#parts[SEARCH], (query) => this.#update('search', query));
    return params;
  }

  get searchParams() {
    return (this.#params ??= this.#attach(new URLSearchParams()));
  }

  toString() {
    return this.#parts[0];
  }

  toJSON() {
    return this.#parts[0];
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
