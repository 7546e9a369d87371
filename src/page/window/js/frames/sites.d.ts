/** A renderer's link to a browser that has several. Implemented in `../../sites.rs`; the types are in `protocol/sites.rs`. */
declare module 'native:sites' {
  import type { Packed } from 'native:ports';

  export interface FrameState {
    name: string;
    elementName: string;
    url: string;
    origin: string;
    opener: number | null;
    isClosing: boolean;
    historyLength: number;
    hearsUnload: boolean;
  }

  export interface FrameInfo {
    id: number;
    parent: number | null;
    tab: string;
    group: number;
    state: FrameState;
    isHidden: boolean;
    isCrashed: boolean;
  }

  export type Purpose = 'PostMessage' | 'Navigate' | 'Commit' | 'ChildLoading' | 'TabRequest';
  export type Destination = 'Reload' | 'Back' | 'Forward' | { Url: string };

  export type Report =
    | { Created: FrameInfo }
    | { Changed: { frame: number; state: FrameState } }
    | { Unloading: boolean }
    | { Detached: { frame: number } }
    | { Relay: { frame: number; purpose: Purpose } }
    | { HandOver: { frame: number; purpose: Purpose; site: string } }
    | { Visited: { frame: number; url: string; entries: number[]; current: number } };

  /** Absent in a lone renderer. `generation` counts the renderers that its site has had before. */
  export const renderer: { site: string; generation: number; firstId: number } | undefined;
  /** The scheme and the registrable domain, if the URL has an origin. */
  export function siteOf(url: string): string | undefined;
  /** In a lone renderer, this does nothing. */
  export function report(report: Report, values?: Packed[]): void;
  /** Moves this window's delayed timers onto a hidden page's wake-ups, or back. */
  export function throttleTimers(isHidden: boolean): void;
}
