/** What the shared APIs need from whichever host they run in. Implemented in `../services.rs`. */
declare module 'native:host' {
  /** Hands the host an exception that no script caught. */
  export function reportException(error: unknown): void;
  /** Milliseconds since `timeOrigin()`. Counts as a look at the clock, so a busy wait on it ends. */
  export function now(): number;
  /** The same time, for the host's own stamps: it never advances the virtual clock. */
  export function timestamp(): number;
  /** Call when a script is given a timestamp. */
  export function noteStartTold(): void;
  /** When this global started, in milliseconds since 1970. */
  export function timeOrigin(): number;
  /** Queues an ordinary task. */
  export function queueTask(steps: () => void): void;
  /** Runs `steps` as a task after `delay` milliseconds. It keeps a page alive, but not a Node process. */
  export function afterDelay(steps: () => void, delay: number): void;
  /** Random bytes, from the run's seed if it has one. */
  export function randomBytes(count: number): Uint8Array;
}
