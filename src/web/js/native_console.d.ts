/** Implemented in `../console.rs`. */
declare module 'native:console' {
  export const console: Record<string, (...values: any[]) => void>;
  /** Writes a line to stdout (1) or stderr (2), indented by the open groups. */
  export function print(descriptor: 1 | 2, text: string): void;
  export function setIndent(spaces: number): void;
  /** From now on the console's lines for that descriptor go to `write`, each with its newline. */
  export function redirect(descriptor: 1 | 2, write: (text: string) => void): void;
}
