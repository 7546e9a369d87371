/** Implemented in `../mod.rs`. */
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
