/** What a document asks of the window that shows it. The page's `services` folder supplies it. */
declare module 'host:navigation' {
  /** The window's `Location`. */
  export const location: object;
  /** Follows a link. `target` may name another frame. */
  export function followLink(address: string, target: string): void;
  /** Says that a form would have left the page for `url`. */
  export function refuseNavigation(url: string): void;
}
