declare module 'native:determinism' {
  export function now(): number;
  export function noteCalendarRead(time: number): void;
}
