/** Implemented in `../mod.rs`. */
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

/** Implemented in `../atomics.rs`. A cell is the first byte of the element in question. */
declare module 'native:atomics' {
  /** The engine's own, which cannot block. */
  export const Atomics: Atomics;
  export function wait(cell: Uint8Array, isUnchanged: () => boolean, millis: number): 'ok' | 'timed-out' | 'not-equal';
  export function notify(cell: Uint8Array, count: number): number;
}
