/** A system call's error, as libuv names it. `isOurs` marks a refusal by the sandbox, which `reason` explains. */
interface SystemFailure {
  errno: number;
  code: string;
  reason: string;
  isOurs: boolean;
}

/** Implemented in `../fs`. */
declare module 'native:fs' {
  export type Path = string | Uint8Array;
  /** Strings are written as UTF-8. A buffer is kept, and read only when the call acts. */
  export type Data = string | Uint8Array | (string | Uint8Array)[];
  export type Done = (error: Error | null, value?: any) => void;
  /** Without `done` a call returns or throws at once. With it, the call is one trip through the pool. */
  type Call<Args extends unknown[], Result = void> = (done: Done | undefined, ...args: Args) => Result;
  /** A path, or an open file's number. */
  type Target = Path | number;

  export const constants: Record<string, number>;
  export const open: Call<[path: Path, flags: number, mode: number], number>;
  export const close: Call<[fd: number]>;
  /** A negative position is the file's own. Given buffers, it fills them and gives the count. Given a length, it makes one. */
  export const read: Call<[fd: number, place: number | Uint8Array | Uint8Array[], position: number], any>;
  export const write: Call<[fd: number, data: Data, position: number], number>;
  /** In the pool, gives the open file's number and size in place of contents that would take more than one read. */
  export const readFile: Call<[target: Target, flags: number, asText: boolean], any>;
  /** Like `readFile`, with unchecked arguments. Gives `undefined` if the call needs the general code. */
  export const quickRead: Call<[path: unknown, encoding: unknown], any>;
  export const writeFile: Call<[path: Path, data: Data, flags: number, mode: number]>;
  export const truncate: Call<[fd: number, length: number]>;
  export const sync: Call<[fd: number]>;
  /** The fields of `Stats` in order, with each time as seconds and nanoseconds. */
  export const stat: Call<[target: Target, follow: boolean], number[]>;
  export const exists: Call<[path: Path], boolean>;
  export const access: Call<[path: Path, mode: number]>;
  export const chmod: Call<[target: Target, follow: boolean, mode: number]>;
  export const chown: Call<[target: Target, follow: boolean, uid: number, gid: number]>;
  export const utimes: Call<[target: Target, follow: boolean, accessed: number, modified: number]>;
  export const readdir: Call<[path: Path], [names: string[], kinds: number[]]>;
  export const mkdir: Call<[path: Path, mode: number]>;
  export const mkdtemp: Call<[prefix: Path], string>;
  export const rmdir: Call<[path: Path]>;
  export const unlink: Call<[path: Path]>;
  export const rename: Call<[from: Path, to: Path]>;
  export const link: Call<[existing: Path, path: Path]>;
  export const symlink: Call<[target: Path, path: Path]>;
  export const copyFile: Call<[from: Path, to: Path, isExclusive: boolean]>;
  export const readlink: Call<[path: Path], string>;
  export const realpath: Call<[path: Path], string>;
  /** Does nothing, for an operation that has its result but takes Node a trip through the pool. */
  export const trip: Call<[]>;
  /** The same, for a result that belongs in a buffer of the script's. */
  export const fill: Call<[buffer: Uint8Array, contents: Uint8Array], number>;
}

/** Implemented in `../net`. A socket or a server is known by its number. */
declare module 'native:sockets' {
  export type Failure = SystemFailure;
  export type Address = { address: string; family: 'IPv4' | 'IPv6'; port: number };

  /** Where the loop calls back. `owner` is what was given to `adopt`. */
  export interface Listeners {
    connection(owner: any, id: number | Failure): void;
    connected(owner: any, failure?: Failure): void;
    data(owner: any, chunk: Uint8Array): void;
    ended(owner: any, failure?: Failure): void;
    written(owner: any, failure?: Failure): void;
    shut(owner: any, failure?: Failure): void;
    closed(owner: any): void;
  }

  export function setListeners(listeners: Listeners): void;
  /** 4, 6, or 0 for anything but an IP address. */
  export function ipVersion(text: string): number;
  /** One trip through the pool. */
  export function lookup(host: string, done: (error: null, result: string[] | Failure) => void): void;
  /** The script's line that is running, for `setCallSite`. */
  export function callSite(): object;
  /** Names the line that reports give for a socket. */
  export function setCallSite(id: number, site: object): void;
  /** Without a port, `place` is the path of a Unix socket. */
  export function listen(place: string, port: number | undefined, backlog: number, isV6Only: boolean): number | Failure;
  /** A socket that is not connected yet. */
  export function create(isUnix: boolean): number;
  /** Returns a failure that shows at once. Otherwise `connected` follows. */
  export function connect(id: number, place: string, port: number | undefined): Failure | undefined;
  /** Standard input as a socket that can only be read, or nothing if it is a file. */
  export function openStdin(): number | undefined;
  export function adopt(id: number, owner: object): void;
  export function setReading(id: number, isReading: boolean): void;
  /** Returns the bytes taken. If that was not all of them, it is negated, and `written` follows. */
  export function write(id: number, data: import('native:fs').Data): number | Failure;
  /** The bytes that `write` still holds. */
  export function queued(id: number): number;
  export function shutdown(id: number): void;
  export function close(id: number, withReset: boolean): void;
  export function setRef(id: number, keepsAlive: boolean): void;
  export function setNoDelay(id: number, isOn: boolean): void;
  /** 0 seconds leaves the delay to the system. */
  export function setKeepAlive(id: number, isOn: boolean, seconds: number): void;
  export function addressOf(id: number, isRemote: boolean): Address | undefined;
}

/** Implemented in `../terminal.rs`. */
declare module 'native:terminal' {
  /** Fails if the reader has gone. */
  export function write(fd: 1 | 2, data: string | Uint8Array): SystemFailure | undefined;
  export function isTerminal(fd: number): boolean;
  export function size(fd: number): [columns: number, rows: number];
  export function setRawMode(isRaw: boolean): SystemFailure | undefined;
}

/** Implemented in `../hashes.rs`. */
declare module 'native:hashes' {
  export interface Digest {
    update(data: string | Uint8Array): void;
    finish(): Uint8Array;
    copy(): Digest;
  }

  export const algorithms: string[];
  /** With a key it is an HMAC. */
  export function createDigest(algorithm: string, key?: string | Uint8Array): Digest;
  export function pbkdf2(
    done: import('native:fs').Done | undefined,
    algorithm: string,
    password: string | Uint8Array,
    salt: string | Uint8Array,
    iterations: number,
    length: number,
  ): Uint8Array;
}
