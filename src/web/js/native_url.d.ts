/** Implemented in `../url.rs`. A URL is the list of its parts, in the order of `PARTS` in `url.js`. */
declare module 'native:url' {
  export function parse(input: string, base?: string): string[] | undefined;
  /** Gives `undefined` if the part cannot take the value. */
  export function update(href: string, part: string, value: string): string[] | undefined;
  export function parseQuery(query: string): [name: string, value: string][];
  export function encodeQueryPart(part: string): string;
  export function domainToASCII(domain: string): string;
  export function domainToUnicode(domain: string): string;
}
