/** The loop of a page, or of one of its workers. Implemented in `../natives.rs`. */
declare module 'native:page' {
  export interface TaskHandle {
    readonly brand: 'TaskHandle';
  }

  export type TaskPriority =
    'high continuation' | 'high' | 'normal continuation' | 'normal' | 'low continuation' | 'low';

  export const globalInterface: 'Window' | 'DedicatedWorkerGlobalScope' | 'SharedWorkerGlobalScope';
  /** The URL of the document, or of the worker's script. */
  export const url: string;
  export const origin: string;
  /** The same for globals that share an origin. An opaque origin is shared only with the `blob:` workers that it starts. */
  export const partition: string;
  /** The exports of the builtin at `path` in the realm of `window`, if that is a window which has not ended. */
  export function builtinOfWindow(window: unknown, path: string): any;
  /** False in an iframe or a pop-up. */
  export const isMainWindow: boolean;
  /** Calls `done` in a task, after a round trip to the browser process. */
  export function askBrowser(purpose: 'navigation' | 'closing' | 'storage', done: () => void): void;
  /** Whether the page has ever had an iframe or a pop-up. */
  export function hasFrames(): boolean;
  /** The name that a worker was given. */
  export const name: string;
  /** The origin of an absolute URL, or `undefined` if it is not one. */
  export function originOf(url: string): string | undefined;

  export function reportError(error: unknown): void;
  /** Writes an unhandled rejection to the console. */
  export function reportRejection(reason: unknown): void;
  /** Writes a line about the page to stderr. The run does not fail. */
  export function warn(text: string): void;
  /** The same, but the run fails. The page is not told. */
  export function fail(text: string): void;
  /** The `on…` attributes of an element, and those that a body holds for its window. */
  export function elementHandlers(): string[];
  export function bodyHandlers(): string[];
  /** Whether anything can be listening. If not, an event need not be made, nor its modules loaded. */
  export function eventsLoaded(): boolean;

  /** `steps` runs with no script on the stack. `kind` names the task in traces, and `delay` is in milliseconds. */
  export function queueTask(steps: () => void, kind?: string, priority?: TaskPriority, delay?: number): TaskHandle;
  /** `steps` runs in an idle period, and is given the time at which that ends. */
  export function queueIdleTask(steps: (deadline: number) => void): TaskHandle;
  export function cancelTask(task: TaskHandle): void;
  export function setTaskPriority(tasks: TaskHandle[], priority: TaskPriority): void;
  /** The parser begins a stretch of work, or goes on with one of which it has `spent` so many nanoseconds. */
  export function renewParserBudget(spent: number): void;
  export function spentParserBudget(): number;
  /** Whether that stretch has lasted so long that it must yield. It has done so `yields` times before. */
  export function isParserBudgetSpent(yields: number, isVaried: boolean): boolean;
  /** Whether an explored run goes the unusual way that `words` say. It `needsRival` if only a ready task could tell. */
  export function takesVariant(words: string, needsRival: boolean): boolean;
  /** Differs from one task to the next. */
  export function taskNumber(): number;
  export function isInputPending(): boolean;

  /** Asks for one frame, which calls `runFrame` of `frames.js`. */
  export function requestFrame(): void;
  /** Asks for a frame in which no script needs to run. */
  export function requestPaint(): void;
  /** Has the compositor told of scroll positions and `wheel` listeners, at the end of this task. */
  export function requestCommit(bringsFirstCanceller?: boolean): void;
  /** Says that a script could tell when a frame comes. */
  export function observeFrames(): void;
  /** Tells a trace of an animation frame callback. Pass the result to one of the next two. */
  export function announceFrameCallback(): object | undefined;
  export function runFrameCallback(slip: object | undefined, callback: Function, time: number): void;
  export function cancelFrameCallback(slip: object | undefined): void;
  /** Runs `steps` as a named part of the current task. */
  export function traceStep(name: string, steps: () => void): void;
  /** Tells the browser that the `load` event is firing. */
  export function loaded(): void;
  /** Ends the loop after the current task. */
  export function quit(): void;
  export function isClosing(): boolean;
}

/** Worker threads. Implemented in `../worker.rs`. */
declare module 'native:worker' {
  import type { PortHandle } from 'native:ports';

  export interface WorkerIdentity {
    url: string;
    name: string;
    isModule: boolean;
    isShared: boolean;
  }

  export interface WorkerScript extends WorkerIdentity {
    /** What messages call the script. */
    file: string;
    text: string;
  }

  export interface ErrorDetails {
    message: string;
    filename: string;
    lineno: number;
    colno: number;
  }

  export interface WorkerHandle {
    readonly brand: 'WorkerHandle';
  }

  /** Takes one of the limited places for a worker. Throws a RangeError if none is free. */
  export function reserveWorker(): WorkerHandle;
  /**
   * Starts the thread, unless the worker has been terminated. `onError` is given each error that the worker did not
   * handle, or nothing if its modules could not be loaded, and returns whether the error is still unhandled.
   */
  export function startWorker(
    worker: WorkerHandle,
    script: WorkerScript,
    port: PortHandle,
    onError: (details?: ErrorDetails) => boolean,
  ): void;
  export function terminateWorker(worker: WorkerHandle): void;
  /** In a worker: tells the owner that the script could not be loaded, and ends. */
  export function failToLoad(reason: unknown): void;
}

/** What a document and a storage area ask of the tree of frames. The page's `services` folder supplies it. */
declare module 'host:frames' {
  export interface Frame {
    readonly isAttached: boolean;
    detach(isQuiet?: boolean): void;
    renameElement(name: string): void;
  }

  /** Gives an element of this window's document a frame with a blank document, unless it may have none. */
  export function createFrame(element: object): Frame | undefined;
  /** Leaves a new frame blank, and fires its `load`. */
  export function showBlank(frame: any, url: string): void;
  /** Navigates a frame on behalf of this window's document. */
  export function send(
    frame: any,
    url: string,
    history: 'push' | 'replace',
    details?: { srcdoc?: string; referrerPolicy?: string },
  ): void;
  /** What this window's scripts get for the frame's window, and for its document. */
  export function viewOf(frame: any): object | null;
  export function documentOf(frame: any): object | null;
  /** The name of this window's tab. The first page's is empty. */
  export function tab(): string;
  /** Whether the browser has several renderers, and so keeps what must outlive one. */
  export const mayBeReplaced: boolean;
  export function announceStorageChange(
    kind: 'localStorage' | 'sessionStorage',
    change: { key: string | null; oldValue: string | null; newValue: string | null },
  ): void;
}
