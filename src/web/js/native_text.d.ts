/** Implemented in `../text.rs`. A lone surrogate in a string counts as U+FFFD. */
declare module 'native:text' {
  export type Bytes = Uint8Array<ArrayBuffer>;

  /** The UTF-8 of `text`. */
  export function encode(text: string): Bytes;
  /** The text in `bytes`, which are UTF-8 unless a byte order mark or `label` names another encoding. */
  export function decode(bytes: Bytes, label?: string): string;

  export function encodeUtf8(text: string): ArrayBuffer;
  /** Keeps the low byte of each code unit. */
  export function encodeLatin1(text: string): ArrayBuffer;
  /** Takes either alphabet, and skips all else. */
  export function fromBase64(text: string): ArrayBuffer;
  /** Stops at the first pair that is not two digits. */
  export function fromHex(text: string): ArrayBuffer;
  export function decodeUtf8(bytes: Uint8Array): string;
  export function decodeLatin1(bytes: Uint8Array): string;
  export function toBase64(bytes: Uint8Array): string;
  export function toBase64Url(bytes: Uint8Array): string;
  export function toHex(bytes: Uint8Array): string;
  export function utf8Length(text: string): number;
  export function isUtf8(bytes: Uint8Array): boolean;
  /** The columns that the text takes on a terminal. */
  export function width(text: string): number;
  export function compareBytes(a: Uint8Array, b: Uint8Array): -1 | 0 | 1;
  /** The index of the nearest match from `start`, or -1. */
  export function findBytes(bytes: Uint8Array, needle: Uint8Array, start: number, forward: boolean): number;
  /** The Encoding Standard's name for a label, in lower case. */
  export function encodingForLabel(label: string): string | undefined;
  /** The result gives `undefined` for bad bytes if `fatal`, and starts afresh after that or the last piece. */
  export function streamingDecoder(
    label: string,
    fatal: boolean,
    keepBom: boolean,
  ): (bytes: Uint8Array, isLast: boolean) => string | undefined;
}
