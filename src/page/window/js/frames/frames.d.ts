/** Making and ending the windows of frames. Implemented in `../../iframes.rs`. */
declare module 'native:iframes' {
  import type { Node } from 'native:dom';
  import type { Reply } from 'native:net';

  export type Frame = InstanceType<typeof import('./frame.js').Frame>;
  type Origin = import('./origins.js').Origin;
  type Request = import('./navigation.js').Request;
  type Content = import('./content.js').Content;
  type Arrival = { url: string; baseUrl: string; referrer: string; type: string; isHidden: boolean };
  export type StorageKind = 'localStorage' | 'sessionStorage';

  /** One realm's instance of `frame_window.js`. */
  export interface FrameWindow {
    /** The object that was the global when the window was made, which is its frame's view. */
    readonly global: object;
    readonly frame: Frame;
    readonly origin: Origin;
    /** Windows with the same one share their storage. */
    readonly partition: string;
    readonly hasEnded: boolean;
    readonly startedAt: number;
    readonly rendering: typeof import('../../../js/frames.js');
    join(frame: Frame, origin: Origin): void;
    end(): void;
    /** Gives the global object one index for each child that the frame has now. */
    listChildren(): void;
    allowsFullscreen(): boolean;
    vacate: typeof vacateGlobal;

    describe(): Request['initiator'];
    document(): Node;
    encoding(): string;
    isHidden(): boolean;
    /** Whether the user has just clicked or typed here. */
    isActivated(): boolean;
    resolveUrl(address: string): string | undefined;
    /** A `DOMException` of this realm. */
    error(name: string, message: string): Error;
    /** What this window's scripts get for a frame. */
    viewOf(frame: Frame | null | undefined): object | null;
    standInFor(frame: Frame): object;

    /** Shows an empty document that has finished loading. Its nodes are made on first use. */
    showBlank(url: string, creator: Pick<FrameWindow, 'describe'>): void;
    showDocument(content: Content & Arrival): void;
    /** Calls back in a task, with the reply or the reason that there is none. Without a URL, with neither. */
    fetchDocument(url: string | undefined, body: Request['body'], done: (answer?: Reply | string) => void): void;
    queueSubmission(steps: () => void): void;
    stopLoading(): void;
    /** The other document will not come. */
    stayAsIs(): void;
    delayLoad(child: Frame): (atOnce?: boolean) => void;
    isTooEarlyForEntry(): boolean;
    isFragmentHere(url: string): boolean;
    goToFragment(url: string, replace: boolean, alwaysAdds: boolean): void;
    goToEntry(entry: import('../session_history.js').Entry): void;
    runScriptUrl(url: string, done: (result: unknown) => void): void;
    /** Sends `target` to `url`, on behalf of this window's document. */
    send(
      target: Frame,
      url: string,
      history: Request['history'],
      details?: Pick<Request, 'srcdoc' | 'referrerPolicy'>,
    ): void;
    /** The same for a script of this window's, which gets an error if it may not. */
    setLocationOf(target: Frame, url: string, history: Request['history']): void;
    /** For `document.open`: the document takes the caller's URL, and stays. */
    reopen(): void;
    /** Calls back after a round trip to the browser process. */
    askToClose(done: () => void): void;
    /** Gives a new tab a copy of this one's `sessionStorage`. */
    copySessionTo(tab: string): void;

    announce(type: string): void;
    announceLeaving(): void;
    announceUnload(): void;
    whatChromiumKeeps(): string | undefined;
    fireLoadFor(child: Frame): void;
    /** On the window, or on its document. */
    listensFor(type: string): boolean;
    throttleTimers(isHidden: boolean): void;
    layer(): import('../compositor.js').Layer;
    performInput(action: import('../input.js').Action): void;
    takeFocus(): void;
    hasFocus(): boolean;
    blurElement(): void;
    /** Fires nothing. */
    setActiveElement(element: Node | null): void;
    announceFocus(type: 'focus' | 'blur'): void;
    /** Gives a key to the frame inside that has the focus. Returns false if that cannot be done. */
    passKeyOn(action: { kind: 'key'; key: string }): boolean;
    deliverMessage(message: import('../window_messaging.js').Message): void;
    setHidden(hidden: boolean): void;
    receiveMessage(message: import('../window_messaging.js').Message): void;
    /** Tells the other windows of this origin. */
    announceStorageChange(kind: StorageKind, change: Record<'key' | 'oldValue', string | null>): void;
    hearStorageChange(kind: StorageKind, change: object, write?: import('../../../js/storage_lag.js').Write): void;
    ownFinalState(): Record<string, string | undefined>;

    /** The loop calls these two on the top window, for the whole page. */
    runFrame(time: number): void;
    finalState(): Record<string, string>;
  }

  /**
   * Makes a realm with a window's globals. With `global`, that object loses all it has and becomes the window. No
   * script may be running then. The main window takes the place of the one before it.
   */
  export function createWindow(origin: Origin, global: object | undefined, isMain: boolean): FrameWindow;
  /** Drops this window's timers, tasks, requests, ports and workers. Its functions are called back no more. */
  export function endWindow(isPageLeft: boolean): void;
  /**
   * Moves this realm's globals into `other`, so that the object by which everyone knows the window becomes what `other`
   * was. No script may be running.
   */
  export function vacateGlobal(other: object): void;
  /** The window whose script is calling. If none is, this one. */
  export function callingWindow(): FrameWindow;
  /** Says where this window's document is from, what its URLs are relative to, and what messages call its text. */
  export function nameDocument(url: string, baseUrl: string, name: string, text: string): void;
  /** A document's text and the name of its encoding, which is `fallback` unless it declares one. */
  export function decodePage(bytes: Uint8Array, fallback: string): [string, string];
  /** The program that the run started with. */
  export function firstPage(): Record<'url' | 'name' | 'text' | 'encoding', string> &
    Record<'hasFile' | 'isScript' | 'isModule', boolean>;
  /** Whether this is the window that the run started with. */
  export const isFirstWindow: boolean;
  /** When this window was made, in milliseconds on the loop's clock. */
  export const startedAt: number;
}
