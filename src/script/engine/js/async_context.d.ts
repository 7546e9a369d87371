/** A value that follows callbacks and promise reactions. Implemented in `../async_context.rs`. */
declare module 'native:async_context' {
  export function current(): any;
  /** Holds for the rest of the running callback, and for all that it schedules from now on. */
  export function change(context: object | undefined): void;
  /** A number that changes whenever a callback or a microtask begins. */
  export function turn(): number;
  /** A function that calls `callback` in the current context. The collector cannot see through it. */
  export function carry<T extends Function>(callback: T): T;
  /** The same, for the context that `owner` remembers. */
  export function inContextOf<T extends Function>(owner: object, callback: T): T;
  /** Has `owner` remember the current context. The engine does so for a promise when it is made or rejected. */
  export function stamp(owner: object): void;
  /** Enters the context that `owner` remembers. For the start of a callback, when no async function is running. */
  export function resume(owner: object): void;
}
