/** Implemented in `../mod.rs`. */
declare module 'native:sources' {
  export type Format = 'module' | 'commonjs';
  /** Follows links. Whatever is not a folder counts as a file. */
  export function kindOf(path: string): 'file' | 'folder' | undefined;
  /** The path as it is, if there is no such file. */
  export function realPath(path: string): string;
  /** What a CommonJS file seems to export, and the requests of the files whose exports it passes on. */
  export function scanExports(text: string): [names: string[], reexports: string[]];
  export function readText(path: string): string;
  export function decodeDataUrl(url: string): [mime: string, text: string];
}
