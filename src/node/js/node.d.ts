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

/** The realms behind `vm` contexts. Implemented in `../vm.rs`. */
declare module 'native:vm' {
  export interface VmRealm {
    /** What its code sees as `globalThis`. */
    global: object;
    /** The object that has its standard classes. Without hooks, that is its global. */
    standard: object;
    /** Compiles and runs code in it. */
    engine: typeof import('native:engine');
    /** Runs its own jobs, and no others. */
    runMicrotasks(): void;
  }

  /** With `hasOwnMicrotasks`, a job of the realm that `runMicrotasks` does not run is noted as unsupported. */
  export function createRealm(hooks: InterceptorHooks | undefined, hasOwnMicrotasks: boolean): VmRealm;
}
