/** The loop's own calls. Implemented in `../natives.rs` and `../timers`. */
declare module 'native:node' {
  /** The major version of the Node whose order is followed. */
  export const version: 26 | 10;

  export interface Immediate {
    ref(): this;
    unref(): this;
    hasRef(): boolean;
  }

  export interface Timeout extends Immediate {
    refresh(): this;
    close(): this;
  }

  /** Keeps the loop alive while it is open, referenced and reachable, and shows in `getActiveResourcesInfo()`. */
  export interface Resource {
    ref(): void;
    unref(): void;
    hasRef(): boolean;
    close(): void;
  }

  export function nextTick(callback: Function, ...args: unknown[]): void;
  export function queueMicrotask(callback: Function): void;
  export function setTimeout(callback: Function, delay?: unknown, ...args: unknown[]): Timeout;
  export function setInterval(callback: Function, delay?: unknown, ...args: unknown[]): Timeout;
  export function setImmediate(callback: Function, ...args: unknown[]): Immediate;
  export function clearTimeout(timer: unknown): void;
  export function clearInterval(timer: unknown): void;
  export function clearImmediate(immediate: unknown): void;
  export function resource(name: 'MessagePort' | 'ProcessWrap' | 'Worker'): Resource;
  export function inClosePhase(callback: () => void): void;
}
