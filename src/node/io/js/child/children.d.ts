/** Implemented in `../../net/children.rs`. */
declare module 'native:children' {
  export interface Launch {
    file: string;
    argv0: string;
    args: string[];
    cwd: string;
    env: [name: string, value: string][];
    detached: boolean;
    /** For each descriptor: `pipe`, `ignore`, or the number of one of our standard streams. */
    stdio: string[];
    /** If the child is renderloop itself: what a trace calls it. */
    script: string | undefined;
  }

  /** The other end of a channel, if it is in the same trace. */
  export type Relative = { readonly relative: unique symbol } | undefined;

  /** Whether a process may be started: not in a sandbox. `explore` reports that the script asked. */
  export function askLeave(): boolean;
  export const isClockVirtual: boolean;
  /** Whether `process.execPath` is the `renderloop` binary. */
  export const spawnsSelf: boolean;

  /** `pipes` has a socket's id for each descriptor that is a pipe. */
  export function spawn(
    launch: Launch,
    onExit: (code: number | undefined, signal: number | undefined) => void,
  ): [pid: number, pipes: (number | undefined)[], child: Relative] | SystemFailure;

  /** Waits for the child. One that passes a limit gets `signal`, and the result has a failure. */
  export function run(
    launch: Launch,
    input: string | Uint8Array,
    limits: { timeout: number; maxBuffer: number; signal: number },
  ):
    | [pid: number, code: number | undefined, signal: number | undefined, output: any[], failure?: SystemFailure]
    | SystemFailure;

  export function parent(): Relative;
  /** Call once for each message, before it is written. */
  export function noteSend(to: Relative): void;
  /** Call once for each message that has come, in order. `emit` runs as a tick. */
  export function deliver(from: Relative, emit: () => void): void;

  /** A socket's id for a descriptor that the parent passed. */
  export function openChannel(descriptor: number): number | undefined;
}
