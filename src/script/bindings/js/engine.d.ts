declare module 'native:engine' {
  /** Joins the queue of promise jobs. What the callback throws goes to the host as an uncaught error. */
  export function queueMicrotask(callback: () => unknown): void;
  /** Queues a microtask that a trace shows under `label`, or not at all if that is empty. */
  export function queueHostMicrotask(label: string, callback: () => void): void;
  /**
   * Calls a script's function as HTML does. An error goes to the host, and gives `undefined`. A checkpoint follows if
   * no other script is on the stack. The error belongs to the function's realm, and if that has ended, nothing is called.
   */
  export function invoke(callback: Function, thisArg?: unknown, ...args: unknown[]): any;
  /** The same, for a callback that stands in for `owner`. If that is a function, its realm is the one that counts. */
  export function invokeFor(owner: unknown, callback: Function, thisArg?: unknown, ...args: unknown[]): any;
  /** The first value that any realm of this loop offered under `name`. It keeps that realm alive. */
  export function acrossRealms<T>(name: string, offered: T): T;
  /** Whether no script's code is running. Builtins do not count. */
  export function isStackEmpty(): boolean;
  export function checkpoint(): void;
  /** Sets or clears the one function that runs as the last part of each microtask. For `async-generators.js`. */
  export function afterEachMicrotask(callback: (() => void) | undefined): void;

  /** `handled` means that a handler has come for a promise that was taken earlier. Those come first. */
  export function takeRejections(): { promise: Promise<unknown>; reason: any; handled: boolean }[];
  export function isPending(promise: Promise<unknown>): boolean;
  export function markHandled(promise: Promise<unknown>): void;
  /** `promise.then`, whatever a script has done to `Promise`. */
  export function then<T, A = T, B = never>(
    promise: Promise<T>,
    fulfilled: ((value: T) => A | PromiseLike<A>) | undefined,
    rejected?: (reason: any) => B | PromiseLike<B>,
  ): Promise<A | B>;

  /** Milliseconds on the loop's clock. */
  export function now(): number;
  export function write(descriptor: 1 | 2, data: string | Uint8Array): void;
  /** Whether the run will be compared with others. Builtins then print nothing incidental, such as a duration. */
  export const isCompared: boolean;
  /** Records that renderloop refuses, skips or approximates something, so that no verdict passes. Returns `what`. */
  export function noteUnsupported(what: string): string;
  /** Records it if the running statement relies on this global. Returns whether the real runtime has one. */
  export function noticeAbsentGlobal(name: string): boolean;

  /** Runs a classic script. `line` and `column` say where it starts in the file `name`. */
  export function evaluate(name: string, text: string, line?: number, column?: number): unknown;
  /** Throws what `evaluate` would before it ran anything. */
  export function checkSyntax(name: string, text: string, line?: number, column?: number): void;
  export function compileFunction(
    name: string,
    body: string,
    parameters: string[],
    line?: number,
    column?: number,
  ): (...args: any[]) => any;

  /** `excerpt` is the place, its line and a caret; `text` is the whole report. An unknown place is `''`, 0 and 0. */
  export function describe(thrown: unknown): {
    summary: string;
    file: string;
    line: number;
    column: number;
    excerpt: string;
    text: string;
  };
  /** `file:line:column` of the script that is calling, unless it has asked too often. */
  export function callSite(): string | undefined;
}

declare module 'native:inspect' {
  /** The engine's name for an object's class: `Object`, `Error`, `Proxy`, `Module`, `Map Iterator`, `Uint8Array`… */
  export function classOf(value: unknown): string | undefined;
  /** Pending, fulfilled or rejected, and with what. */
  export function promiseState(promise: Promise<unknown>): [0 | 1 | 2, unknown];
  /** A proxy's target and handler, which are null if it is revoked. */
  export function proxyDetails(value: unknown): [any, any] | undefined;
  /** For an iterator of a `Map` or a `Set`: what it gives, and each key and value that it has yet to pass. */
  export function restOfIterator(value: unknown): ['keys' | 'values' | 'entries', [unknown, unknown][]] | undefined;
  /** Whether a typed array or a `DataView` grows and shrinks with its buffer. */
  export function tracksLength(view: object): boolean;
  /** The own keys that are not indices: the enumerable ones, or `all`. */
  export function ownNonIndexKeys(object: object, all: boolean): (string | symbol)[];
}
