/** Message ports, for each host to put its own `MessagePort` class on. Implemented in `../ports`. */
declare module 'native:ports' {
  /** One end of a channel. Once nothing refers to it and it is not listening, it closes. */
  export interface PortHandle {
    readonly brand: 'PortHandle';
  }

  /** A serialized value, with the ports that travel beside it. */
  export interface Packed {
    readonly brand: 'Packed';
  }

  export type Receiver = (data: any, ports: any[] | undefined) => void;

  /**
   * How waiting messages become tasks.
   * - `pipe`: Chromium's MessagePort. One task for the first message, which queues one for each behind it.
   * - `each`: Chromium's workers. A task for each message, queued when it is sent.
   * - `relayed`: Chromium's BroadcastChannel. Like `each`, after a trip through the browser process.
   * - `drain`: Node. One task takes all the messages that are waiting.
   */
  export type Delivery = 'pipe' | 'each' | 'relayed' | 'drain';

  export function createChannel(): [PortHandle, PortHandle];
  /** A port whose messages go to every other port that joined under this name, on any thread. */
  export function joinBroadcast(name: string): PortHandle;
  /** Starts delivery. `closed` is called after the last message of a peer that has closed. */
  export function listen(port: PortHandle, delivery: Delivery, receiver: Receiver, closed?: () => void): void;
  /** Says that a listening port's messages are the host's own, and no effect of the script. */
  export function markInternal(port: PortHandle): void;
  /** Stops delivering messages. They wait, and `closed` is still called once none is left. */
  export function pause(port: PortHandle): void;
  /** Like `pause`, but a drain that is under way goes on to its end. */
  export function retire(port: PortHandle): void;
  export function close(port: PortHandle): void;
  /** `detached` means transferred. */
  export function statusOf(port: PortHandle): 'open' | 'closed' | 'detached';
  export function post(port: PortHandle, value: unknown, buffers?: ArrayBuffer[], ports?: PortHandle[]): void;
  /** Like `post`, for a host's own notice that follows straight on another step, so that a search need not delay it. */
  export function notify(port: PortHandle, value: unknown): void;
  /** Takes the oldest waiting message, if there is one. */
  export function takeMessage(port: PortHandle): [data: any, ports: any[] | undefined] | undefined;
  /** For each waiting message, the line that posted it. */
  export function undelivered(port: PortHandle): (string | undefined)[];
  export function pack(value: unknown, buffers?: ArrayBuffer[], ports?: PortHandle[]): Packed;
  export function unpack(packed: Packed): [data: any, ports: any[] | undefined];
}
