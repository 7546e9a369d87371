/** Implemented in `../mod.rs` and `../weak.rs`. */
declare module 'native:repairs' {
  /** Whose V8 to follow, where they differ. */
  export const dialect: 'Chromium' | 'Node26' | 'Node10';
  /** Whether the async generator has passed on a value of `yield*`, and waits for the next request. */
  export function isDelegating(generator: object): boolean;
  /** Calls `settle` for a promise that is being awaited, and ends that many awaits without a microtask for any. */
  export function settleAtOnce(settle: (outcome: any) => void, outcome: unknown, awaits: number): void;
  /** Gives the hooks of an intercepted global what the running script has declared. */
  export function handOverDeclarations(): void;
  /** Frees the cycles that nothing refers to. */
  export function collectGarbage(): void;
  /** Has `collect` called once, in a task. */
  export function whenCollectionIsDue(collect: () => void): void;
}
