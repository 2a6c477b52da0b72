declare module 'fs-native-extensions' {
  /** The lock belongs to the open file, not to the process. */
  export function tryLock(fd: number, at: number, bytes: number, how: { shared: boolean }): boolean;
  export function unlock(fd: number, at: number, bytes: number): void;
}
