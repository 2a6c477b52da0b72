import { messageOf, StartupError } from '../common/errors.js';
import type { Parser } from './parsers.js';

/** Each setting's parser, then its default as an operator would type it. */
export type Table = Readonly<Record<string, readonly [Parser<unknown>, string?]>>;

export type Values<T extends Table> = {
  readonly [Name in keyof T]:
    ReturnType<T[Name][0]> | (T[Name][1] extends string ? never : undefined);
};

/** Where settings were written: the environment, or one entry of the controllers file. */
export interface Source {
  readonly cwd: string;
  text(name: string): string | undefined;
  /** What a message calls the setting. */
  label(name: string): string;
}

export function readTable<T extends Table>(table: T, source: Source): Values<T> {
  const values = Object.entries(table).map(([name, [parse, fallback]]) => {
    const typed = source.text(name)?.trim() || fallback;
    try {
      return [name, typed === undefined ? undefined : parse(typed, source.cwd)];
    } catch (error) {
      throw new StartupError(`${source.label(name)} ${messageOf(error)}.`);
    }
  });
  return Object.fromEntries(values) as Values<T>;
}
