declare module 'native:clone' {
  /** Opaque. In Rust it is a `Cloned`, which can go to another thread. */
  export type Cloned = unknown;

  /** How the host's own classes are cloned. */
  export interface Hooks {
    /** Asked about each class instance. Returns a cloneable stand-in for it, or `undefined` if it is ordinary. */
    replace?(object: any): unknown;
    revive?(standIn: any): object;
    /** Makes the `DataCloneError`. */
    error?(message: string): unknown;
  }

  export function serialize(value: unknown, transfer?: readonly unknown[], hooks?: Hooks): Cloned;
  export function deserialize(cloned: Cloned, hooks?: Hooks): any;
}
