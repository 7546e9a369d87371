/** A loop's way to the peers. Implemented in `../natives.rs`. Each callback runs in a task of its own. */
declare module 'native:net' {
  export type Bytes = import('native:text').Bytes;

  export interface Reply {
    /** What messages call the resource: its file, or else its URL. */
    name: string;
    status: number;
    contentType: string;
    /** After a `HEAD`, this is of the body that was left out. */
    contentLength: number;
    body: Bytes;
  }

  /** A reply, or the reason for a network error. */
  export type Answer = Reply | string;

  export function baseUrl(): string;
  export function setBaseUrl(url: string): void;
  /** Makes `url` absolute, against the base URL. */
  export function resolve(url: string): string | undefined;

  /** See `../connections.rs`. An anonymous request is a plain one without credentials. */
  export type Manner = 'plain' | 'anonymous' | 'resource' | 'other';
  /** Sends a request to an absolute URL. Returns an id for `cancel`. */
  export function request(
    url: string,
    method: string,
    body: Bytes | null,
    done: (answer: Answer) => void,
    manner?: Manner,
  ): number;
  /** The same, while the loop stands still. */
  export function requestNow(url: string, method: string, body: Bytes | null): Answer;
  /** The same for a `GET` whose answer has already come, so that no time passes. */
  export function requestPreloaded(url: string): Answer;

  export interface IncomingBody {
    readonly brand: unique symbol;
  }
  /** Call in the task that delivers a response's headers. */
  export function expectBody(method: string, url: string): IncomingBody;
  /** Calls `done` when more of the body has come: in the next task, or in an explored run also later. */
  export function awaitBody(body: IncomingBody, done: () => void): void;
  /** The same for a promise of the whole body. */
  export function awaitWholeBody(body: IncomingBody, done: () => void): void;
  /** The script gives up a body that may not have come. */
  export function abandonBody(body: IncomingBody): void;
  /** Call in the task that begins to parse a document. Returns nothing unless the run is explored. */
  export function expectHtml(url: string): IncomingBody | undefined;
  /** Calls `done` when more of that has come: usually ahead of every other task. */
  export function awaitHtml(html: IncomingBody, done: () => void): void;
  /** Whether an explored run has the body do the unusual thing that `words` say. */
  export function bodyDoes(body: IncomingBody, words: string): boolean;
  /** Tells a search that the script can see how a body is cut into chunks. */
  export function noteChunksSeen(): void;

  /** Calls `done` after a round trip to the browser peer, which is what reading a blob takes. */
  export function readBlob(done: () => void): number;
  /** The same for a move in the history, which the browser process has to approve. */
  export function askToTraverse(done: () => void): number;
  /** Calls `done` after `delay` milliseconds. */
  export function startTimeout(delay: number, done: () => void): number;
  /** Forgets a request, a read, a timeout or a socket: its callback will not be called. */
  export function cancel(id: number): void;
  /** Returns whether it fitted in the quota that it shares with `keepalive` requests. */
  export function sendBeacon(url: string, body: Bytes | null): boolean;
  /** Takes a part of that quota, if there is room. */
  export function reserveKeepalive(bytes: number): boolean;
  export function releaseKeepalive(bytes: number): void;
  /** Whether the bytes pass the check of an `integrity` option. */
  export function matchesIntegrity(bytes: Bytes, metadata: string): boolean;

  export function openSocket(
    url: string,
    listener: (event: 'open' | 'message' | 'closed' | 'failed', text: string) => void,
  ): number;
  export function sendOnSocket(id: number, data: Bytes): void;
  export function closeSocket(id: number): void;

  /** The scheme and the registrable domain of a URL that has a real origin. */
  export function siteOf(url: string): string | undefined;

  export function createBlobUrl(contentType: string, bytes: Bytes): string;
  export function revokeBlobUrl(url: string): void;

  /** One origin's `localStorage`, or with the name of a `tab` its `sessionStorage` there. Or one site's cookies. */
  export type StorageArea = { key: string; tab?: string; holdsCookies?: boolean };
  export function nameOfArea(area: StorageArea): string;
  /** What it held when the renderer started. */
  export function storedItems(area: StorageArea): [key: string, value: string][];
  /** Tells the browser peer of a write. No value removes the key, and no key removes them all. */
  export function store(area: StorageArea, key?: string, value?: string): void;

  /** Whether this window has ended, so that nothing is sent for it any more. */
  export function hasEnded(): boolean;

  export type LockRequest = {
    partition: string;
    name: string;
    isShared: boolean;
    ifAvailable: boolean;
    steal: boolean;
  };
  export type LockInfo = { name: string; client: number; isShared: boolean; isHeld: boolean };
  export function requestLock(
    request: LockRequest,
    listener: (news: 'granted' | 'unavailable' | 'stolen') => void,
  ): number;
  /** Withdraws a request, whether it waits or holds its lock. Its listener hears no more. */
  export function releaseLock(id: number): void;
  export function queryLocks(partition: string, done: (all: LockInfo[]) => void): void;
}
