// Where the hosts differ, each supplies the behaviour. `require('host:NAME')` loads `services/js/NAME.js` from the room
// of whichever host is running, when it is first needed.

/** Each host words its own errors, and Node gives them codes. */
declare module 'host:errors' {
  export function invalidArgument(message: string): Error;
  export function missingArgument(message: string): Error;
  export function illegalConstructor(): Error;
  export function illegalInvocation(): Error;
  /** For something that the real runtime has and renderloop does not. */
  export function unsupported(what: string): Error;

  /** The reason of a signal that was aborted with none. */
  export function aborted(): Error;
  export function timedOut(): Error;
  export function untransferredPort(): Error;

  /** `action` is what failed, such as "construct 'URL'". */
  export function invalidUrl(action: string, input: unknown, base: unknown, culprit: 'input' | 'base'): Error;
  export function invalidQueryPair(): Error;

  export function unknownEncoding(label: string): Error;
  export function notBytesToDecode(): Error;
  export function undecodable(encoding: string): Error;
  export function notLatin1(): Error;
  export function notBase64(culprit: 'character' | 'length'): Error;
}

declare module 'host:events' {
  /** Calls a script's function and reports what it throws. Microtasks follow by the host's rule. */
  export function callScript(callback: Function, receiver: unknown, argument: unknown): void;
  /** The same, for the callback that runs an `on…` attribute's `handler`. Errors belong to the handler's realm. */
  export function callHandler(handler: unknown, callback: Function, receiver: unknown, argument: unknown): void;
  /** Whether a dispatch goes on to the listeners that are added during it, unless the last one added them. */
  export const reachesAddedListeners: boolean;
  /** Whether each event has the `isTrusted` getter for itself, where no script can replace it. */
  export const hasUnforgeableIsTrusted: boolean;
  /** Whether the event of a port's message is trusted. */
  export const trustsMessages: boolean;
  /** The host's own getters of a `MessageEvent`. `contentsOf` gives what `messageEvent()` stored. */
  export function messageEventAttributes(contentsOf: (event: object) => { userActivation?: object }): object;
  export const listenerAdded: ((target: object, type: string, list: { size: number }) => void) | undefined;
  export const wheelListenersChanged: ((target: object) => void) | undefined;
  /** Checks the delay of `AbortSignal.timeout` before WebIDL does. */
  export const checkAbortDelay: ((milliseconds: unknown) => void) | undefined;
}

declare module 'host:console' {
  /** Tells of a misuse, such as an unknown label. `printError` writes to the console's own error stream. */
  export function complain(message: string, printError: (line: string) => void): void;
  /** The getters that show when an event is logged. */
  export const eventAttributes: string[];
}

declare module 'host:performance' {
  /** The host's own getters of `performance`, which its `toJSON` lists too. */
  export const attributes: object;
  /** The entries that the host itself has put on the timeline. */
  export function hostEntries(): any[];
  /** What `toJSON` shows of an entry. */
  export function entryToJson(fields: { detail: unknown }): object;

  /** Refuses the types of entry that the real runtime has and that would never come here. */
  export function checkObservable(types: unknown[]): void;
  /** Whether an observer that has disconnected may change between `type` and `entryTypes`. */
  export const disconnectResetsObserver: boolean;
  /** What an observer's callback gets after the list and the observer. */
  export function observerArguments(isFirstCall: boolean): unknown[];

  /** Refuses a name that the host has reserved. */
  export const checkMarkName: ((name: string) => void) | undefined;
  /** The time that a reserved name stands for, or nothing for any other name. */
  export const timeOfReservedName: ((name: string) => number | undefined) | undefined;
  /** Converts a start or an end that `measure` was given outside its options. */
  export function toMeasurePoint(value: unknown): unknown;
  /** Checks the options of a measure that have neither a start nor an end. */
  export const checkOpenMeasure: ((detail: unknown, duration: unknown) => void) | undefined;
}

declare module 'host:clone' {
  /** What a proxy of the host's is cloned as, in the form that `cloneAs` gives. No trap may run. */
  export const standInForProxy: ((proxy: object) => unknown) | undefined;
}

declare module 'host:object_urls' {
  export function createObjectURL(blob: unknown): string;
  export function revokeObjectURL(url: unknown): void;
}

/** A host supplies this if it offers `Blob` or fetch's classes. */
declare module 'host:fetch' {
  /** Calls `done` in a task, when the read of a blob would have finished. */
  export function readBlob(done: () => void): void;
  /** Makes a URL absolute, if it can be. */
  export function resolveUrl(url: string): string | undefined;
  /** The steps of `new FormData(form, submitter)`. `append` adds an entry to `formData`. */
  export function fillFromForm(
    formData: object,
    append: (name: string, value: string) => void,
    form: unknown,
    submitter: unknown,
  ): void;
}
