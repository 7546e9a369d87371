'use strict';
// One run of inspect over a value: depth, cycles, custom inspection and properties.

const { classOf, proxyDetails } = require('native:inspect');
const { layOut } = require('./layout.js');
const { shapeOf } = require('./shapes.js');
const { counted, escape, numeral, quote } = require('./text.js');

/** @typedef {InstanceType<typeof import('./shapes.js').Shape>} Shape */

const custom = Symbol.for('nodejs.util.inspect.custom');
const BARE_KEY = /^[a-zA-Z_][a-zA-Z_0-9]*$/;
/** A string up to this long stays whole, whatever room is left on its line. */
const SHORT_STRING = 16;

class Printer {
  /** The columns by which the current value is indented. */
  indent = 0;
  /** @type {object[]} The objects that enclose the current value. */
  ancestors = [];
  /** @type {object[]} The objects that something inside them refers to; `*1` is the first. */
  cycles = [];
  /** The level of the object that was opened last. */
  lastLevel = 0;

  /**
   * @param {any} options
   * @param {(value: unknown, options: object) => string} inspect handed to custom inspection functions
   */
  constructor(options, inspect) {
    this.options = options;
    this.inspect = inspect;
    /** @type {(text: string, kind: string) => string} */
    this.style = options.stylize;
  }

  /** @type {(value: any, level: number) => string} */
  print(value, level) {
    if (value === null) return this.style('null', 'null');
    if (typeof value !== 'object' && typeof value !== 'function') return this.primitive(value);
    if (classOf(value) === 'Proxy') return this.proxy(value, level);
    return this.customized(value, value, level) ?? this.object(value, level);
  }

  /**
   * Prints a value that lies inside the object at `level`.
   * @type {(value: unknown, level: number, indent?: number) => string}
   */
  child(value, level, indent = 2) {
    this.indent += indent;
    const text = this.print(value, level + 1);
    this.indent -= indent;
    return text;
  }

  /** @param {any} value */
  primitive(value) {
    const type = typeof value;
    if (type === 'string') return this.string(value);
    const isNumeric = type === 'number' || type === 'bigint';
    return this.style(isNumeric ? numeral(value, this.options.numericSeparator) : String(value), type);
  }

  /** @param {string} whole */
  string(whole) {
    const { maxStringLength, breakLength, compact } = this.options;
    const text = whole.slice(0, maxStringLength ?? Infinity);
    const rest = text.length < whole.length ? `... ${counted(whole.length - text.length, 'more character')}` : '';
    const isLong = compact !== true && text.length > SHORT_STRING && text.length > breakLength - this.indent - 4;
    if (!isLong) return this.style(quote(text), 'string') + rest;
    const lines = text.split(/(?<=\n)/).map((line) => this.style(quote(line), 'string'));
    return lines.join(` +\n${' '.repeat(this.indent + 2)}`) + rest;
  }

  /**
   * Looks through a proxy without running its traps.
   * @type {(proxy: object, level: number) => string}
   */
  proxy(proxy, level) {
    let target = proxy;
    let layers = 0;
    for (; classOf(target) === 'Proxy'; layers++) {
      const parts = proxyDetails(target);
      if (!parts?.[0]) return this.style('<Revoked Proxy>', 'special');
      if (this.options.showProxy) {
        if (this.isTooDeep(level)) return this.style('Proxy [Array]', 'special');
        const entries = parts.map((part) => this.child(part, level));
        return this.group('Proxy [', entries, ']', level);
      }
      target = parts[0];
    }
    const customized = this.customized(target, proxy, level);
    if (customized !== undefined) return customized;
    if (Symbol.toStringTag in target && require('./web.js').isHostCollection(target)) return this.object(proxy, level);
    const [open, close] = ['Proxy(', ')'].map((mark) => this.style(mark, 'special').repeat(layers));
    return open + this.object(target, level) + close;
  }

  /**
   * What the object's own inspection function makes of it, if it has one.
   * @type {(value: any, receiver: object, level: number) => string | undefined}
   */
  customized(value, receiver, level) {
    const method = this.options.customInspect ? value[custom] : undefined;
    if (typeof method !== 'function' || method === this.inspect || isPrototype(value)) return undefined;
    const depth = this.options.depth === null ? null : this.options.depth - level;
    const result = method.call(receiver, depth, { ...this.options }, this.inspect);
    if (result === receiver) return undefined;
    return typeof result === 'string' ? this.indented(result) : this.print(result, level);
  }

  /** @param {string} text */
  indented(text) {
    return this.indent === 0 ? text : text.replaceAll('\n', `\n${' '.repeat(this.indent)}`);
  }

  /** @param {number} level */
  isTooDeep(level) {
    return level > (this.options.depth ?? Infinity);
  }

  /** @type {(value: object, level: number) => string} */
  object(value, level) {
    if (this.ancestors.includes(value)) {
      if (!this.cycles.includes(value)) this.cycles.push(value);
      return this.style(`[Circular *${this.cycles.indexOf(value) + 1}]`, 'special');
    }
    const shape = shapeOf(value, this, level);
    if (shape.keys.length === 0 && !shape.inherited?.size && !shape.items)
      return shape.label || shape.open + shape.close;
    if (this.isTooDeep(level)) return shape.summary ?? this.style(shape.name, 'special');

    const entries = this.entries(value, shape, level);
    let { label, open } = shape;
    if (this.cycles.includes(value)) {
      const mark = this.style(`<ref *${this.cycles.indexOf(value) + 1}>`, 'special');
      if (this.options.compact === true) open = `${mark} ${open}`;
      else label = label ? `${mark} ${label}` : mark;
    }
    const height = this.lastLevel - level;
    return layOut(this, { label, open, close: shape.close, entries, elements: shape.elements, height });
  }

  /** @type {(value: object, shape: Shape, level: number) => string[]} */
  entries(value, shape, level) {
    this.ancestors.push(value);
    this.lastLevel = level;
    const items = shape.items?.() ?? [];
    const properties = shape.keys.map((key) => this.property(value, key, shape));
    for (const [key, descriptor] of shape.inherited ?? []) {
      const text = `${this.key(key, descriptor.enumerable)}: ${this.slot(value, descriptor, level)}`;
      properties.push(this.options.colors ? `\x1b[2m${text}\x1b[22m` : text);
    }
    this.ancestors.pop();
    const { sorted } = this.options;
    if (!sorted) return items.concat(properties);
    const compare = sorted === true ? undefined : sorted;
    return shape.elements ? items.concat(properties.sort(compare)) : items.concat(properties).sort(compare);
  }

  /**
   * Brackets around entries that are printed already.
   * @type {(open: string, entries: string[], close: string, level: number) => string}
   */
  group(open, entries, close, level) {
    return layOut(this, { label: '', open, close, entries, height: this.lastLevel - level });
  }

  /** @type {(owner: any, key: string | symbol, shape: Shape) => string} */
  property(owner, key, { level, elements, attributes }) {
    let descriptor;
    try {
      const own = attributes?.includes(key) ? undefined : Object.getOwnPropertyDescriptor(owner, key);
      descriptor = own ?? { value: owner[key], enumerable: true };
    } catch {
      // Only a module's export throws here, while it has no value yet.
      return `${this.key(key, true)}: ${this.style('<uninitialized>', 'special')}`;
    }
    const indent = this.options.compact === true && !elements ? 3 : 2;
    const text = this.slot(owner, descriptor, level, indent);
    const gap = indent === 3 && text.length > this.options.breakLength ? `\n${' '.repeat(this.indent + 3)}` : ' ';
    return `${this.key(key, descriptor.enumerable)}:${gap}${text}`;
  }

  /** @type {(key: string | symbol, isEnumerable: boolean | undefined) => string} */
  key(key, isEnumerable) {
    let text;
    if (typeof key === 'symbol') text = this.style(escape(key.toString()), 'symbol');
    else if (key === '__proto__') return "['__proto__']";
    else text = BARE_KEY.test(key) ? this.style(key, 'name') : this.style(quote(key), 'string');
    return isEnumerable ? text : `[${text}]`;
  }

  /**
   * A property's value. A getter runs only if the options ask for that.
   * @type {(owner: object, descriptor: PropertyDescriptor, level: number, indent?: number) => string}
   */
  slot(owner, { value, get, set }, level, indent = 2) {
    if (!get && !set) return this.child(value, level, indent);
    const special = (/** @type {string} */ text) => this.style(text, 'special');
    const kind = get && set ? 'Getter/Setter' : get ? 'Getter' : 'Setter';
    const { getters } = this.options;
    if (!get || (getters !== true && getters !== (set ? 'set' : 'get'))) return special(`[${kind}]`);
    try {
      const result = get.call(owner);
      const text = this.child(result, level);
      const isObject = typeof result === 'object' && result !== null;
      return isObject ? `${special(`[${kind}]`)} ${text}` : `${special(`[${kind}:`)} ${text}${special(']')}`;
    } catch (error) {
      return `${special(`[${kind}:`)} <Inspection threw (${this.child(error, level)})>${special(']')}`;
    }
  }
}

/** @type {(value: object) => boolean} */
const isPrototype = (value) => Object.getOwnPropertyDescriptor(value, 'constructor')?.value?.prototype === value;

module.exports = { Printer, custom };
