/** The loop's own calls. Implemented in `../../natives.rs` and `../../timers`. */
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
  export function resource(name: string): Resource;
  export function inClosePhase(callback: () => void): void;
}

/** Implemented in `../../process.rs`. */
declare module 'native:process' {
  export const pid: number;
  export const platform: string;
  export const arch: string;

  /** 0 on the main thread. */
  export const threadId: number;
  /** Whether the parent process may have passed a channel, as `fork` does. */
  export const hasChannel: boolean;
  export function executable(): string;
  /** Returns the mask as it was, or undefined if it cannot be changed. */
  export function umask(mask: number | undefined): number | undefined;
  export function parentPid(): number;
  /** The user and group ids: real, then effective. */
  export function identity(): [uid: number, gid: number, euid: number, egid: number];
  export function environment(): [name: string, value: string][];
  /** The variables of the threads that share theirs with this one. */
  export function sharedVariables(): [name: string, value: string][];
  export function setSharedVariable(name: string, value: string | undefined): void;
  export function networkAddresses(): {
    name: string;
    index: number;
    address: string;
    netmask: string;
    internal: boolean;
  }[];
  /** Undefined if the folder has been removed. */
  export function cwd(): string | undefined;
  /** Returns 0, or the system's error number. */
  export function chdir(directory: string): number;
  /** Nanoseconds since the run began. */
  export function clock(): number;
  /** Milliseconds: when the loop began (-1 before that), and how long it has waited in poll. */
  export function loopTimes(): [start: number, idle: number];
  export function memory(): [resident: number, heap: number];
  /** Microseconds. */
  export function cpuTime(): [user: number, system: number];
  export function activeResources(): string[];
  /** Returns 0, or the system's error number. */
  export function kill(pid: number, signal: number): number;
  /** Returns false for a signal that cannot be caught. */
  export function listen(signal: number, listener: () => void): boolean;
  export function unlisten(signal: number): void;
  /** From now on `nextTick` queues nothing. */
  export function beginExit(): void;
  /** Stops this thread's script in mid-statement. */
  export function exit(code: number): never;
  export function abort(): never;
  /** Takes a value of UV_THREADPOOL_SIZE. It has no effect once the pool has been used. */
  export function setPoolSize(size: string): void;
  /** Treats the value as an exception that nothing caught. */
  export function throwUncaught(error: unknown, origin: string): void;
}

/** Implemented in `../../sources.rs`. */
declare module 'native:sources' {
  export type Format = 'module' | 'commonjs';
  /** Follows links. Whatever is not a folder counts as a file. */
  export function kindOf(path: string): 'file' | 'folder' | undefined;
  /** The path as it is, if there is no such file. */
  export function realPath(path: string): string;
  /** What a CommonJS file seems to export, and the requests of the files whose exports it passes on. */
  export function scanExports(text: string): [names: string[], reexports: string[]];
  export function readText(path: string): string;
  export function decodeDataUrl(url: string): [mime: string, text: string];
}

/** Implemented in `../../worker.rs`. */
declare module 'native:worker' {
  import type { PortHandle } from 'native:ports';

  /** The detail of `threw` is what `copyError` made, and that of `exit` is the code. `online` answers if it was heard. */
  export type Report = (event: 'online' | 'threw' | 'exit', detail: any) => boolean | void;

  /**
   * Starts a thread that calls `startWorker(port)`, and returns its id. Before it reports an error or the exit, it calls
   * `deliverOne` until that returns false.
   */
  export function spawn(port: PortHandle, sharesVariables: boolean, deliverOne: () => boolean, report: Report): number;
  export function terminate(id: number): void;
}

/** Implemented in `../../atomics.rs`. A cell is the first byte of the element in question. */
declare module 'native:atomics' {
  /** The engine's own, which cannot block. */
  export const Atomics: Atomics;
  export function wait(cell: Uint8Array, isUnchanged: () => boolean, millis: number): 'ok' | 'timed-out' | 'not-equal';
  export function notify(cell: Uint8Array, count: number): number;
}
