/** Implemented in `../mod.rs`. */
declare module 'native:worker' {
  import type { PortHandle } from 'native:ports';

  /** Starts a thread that calls `startWorker(control, port)`, and returns its id. If `onExit` throws, it is called again. */
  export function spawn(
    port: PortHandle,
    control: PortHandle,
    sharesVariables: boolean,
    onExit: (code: number) => void,
  ): number;
  export function terminate(id: number): void;
}

/** Implemented in `../atomics.rs`. A cell is the first byte of the element in question. */
declare module 'native:atomics' {
  /** The engine's own, which cannot block. */
  export const Atomics: Atomics;
  export function wait(cell: Uint8Array, isUnchanged: () => boolean, millis: number): 'ok' | 'timed-out' | 'not-equal';
  export function notify(cell: Uint8Array, count: number): number;
}
