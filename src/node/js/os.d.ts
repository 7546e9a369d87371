/** Each function throws in a sealed run, and where the system cannot tell. */
declare module 'native:os' {
  export const errno: [name: string, number: number][];
  export const signals: [name: string, number: number][];
  export function names(): [system: string, host: string, release: string, version: string];
  /** That of the effective user, if there is one. */
  export function account(): [gid: number, username: string, homedir: string, shell: string] | undefined;
  export function processors(): [model: string | undefined, megahertz: number | undefined, times: number[]][];
  export function networkAddresses(): [
    name: string,
    index: number,
    address: string,
    netmask: string,
    mac: string,
    internal: boolean,
  ][];
  export function usableProcessors(): number;
  export function totalBytes(): number;
  export function availableBytes(): number;
  export function loadAverages(): number[];
  /** In seconds. */
  export function uptime(): number;
}
