/** What a document asks of the window that shows it. The page's `services` folder supplies it. */
declare module 'host:navigation' {
  /** The window's `Location`. */
  export const location: object;
  /** Follows a link. `target` may name another frame. */
  export function followLink(address: string, target: string, rel: string): void;
  /** With a body, the request is a POST. */
  export function submitForm(url: string, body: Uint8Array<ArrayBuffer> | undefined, target: string, rel: string): void;
}
