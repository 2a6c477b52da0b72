declare module 'fs-native-extensions' {
  /** Locks the whole file. The lock belongs to the open file, not to the process. */
  export function tryLock(fd: number): boolean;
  export function unlock(fd: number): void;
}
