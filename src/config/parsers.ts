import { resolve } from 'node:path';
import untildify from 'untildify';
import { DAY_MS, parseDuration } from '../common/time/duration.js';
import { readTextFile } from '../common/text-file.js';

/**
 * Turns the trimmed, non-empty text of a setting into its value. What it throws follows the
 * setting's name in the message and never quotes the text, which may be a misplaced secret.
 */
export type Parser<T> = (typed: string, cwd: string) => T;

const OFF = /^(off|none|false|0)$/i;

export const text: Parser<string> = (typed) => typed;

export const flag: Parser<boolean> = (typed) => {
  if (/^(true|t|yes|y|on|1)$/i.test(typed)) return true;
  if (/^(false|f|no|n|off|0)$/i.test(typed)) return false;
  throw new Error('must be true or false');
};

export function integer(min: number, max: number): Parser<number> {
  return (typed) => {
    const value = /^\d+$/.test(typed) ? Number(typed) : NaN;
    if (value >= min && value <= max) return value;
    throw new Error(`must be a whole number from ${min} to ${max}`);
  };
}

export const port = integer(1, 65_535);
export const days = integer(1, 36_500);

export const megabytes: Parser<number> = (typed) => {
  const bytes = Math.ceil(Number(typed) * 2 ** 20);
  if (bytes > 0 && Number.isSafeInteger(bytes)) return bytes;
  throw new Error('must be a number of megabytes above 0');
};

export function oneOf<const T extends string>(
  choices: readonly T[],
  aliases: Readonly<Record<string, NoInfer<T>>> = {},
): Parser<T> {
  const spellings = new Map([
    ...choices.map((choice) => [choice, choice] as const),
    ...Object.entries(aliases),
  ]);
  return (typed) => {
    const choice = spellings.get(typed.toLowerCase());
    if (choice === undefined) throw new Error(`must be one of: ${choices.join(', ')}`);
    return choice;
  };
}

export function listOf<T>(parse: Parser<T>): Parser<T[]> {
  return (typed, cwd) => {
    const entries = typed.split(/[,\r\n]/).map((entry) => entry.trim());
    return [...new Set(entries.filter(Boolean).map((entry) => parse(entry, cwd)))];
  };
}

export const duration: Parser<number> = (typed) => {
  const milliseconds = parseDuration(typed);
  if (!milliseconds) throw new Error('must be a duration such as 30m, 24h or 7d');
  return milliseconds;
};

/** How often something is done. Undefined for never. */
export const interval: Parser<number | undefined> = (typed) => {
  if (OFF.test(typed)) return undefined;
  const milliseconds = parseDuration(typed) ?? 0;
  if (milliseconds >= 1_000 && milliseconds <= 30 * DAY_MS) return milliseconds;
  throw new Error('must be a duration from 1s to 30d, such as 15m, or off');
};

export const rate: Parser<{ requests: number; seconds: number } | undefined> = (typed) => {
  if (OFF.test(typed)) return undefined;
  const [, count, period = ''] = /^(\d{1,9}) *\/ *(\w[\w ]*)$/.exec(typed) ?? [];
  const seconds = (parseDuration(/^\d/.test(period) ? period : `1${period}`) ?? 0) / 1000;
  if (Number(count) > 0 && Number.isInteger(seconds) && seconds > 0 && seconds <= 86_400) {
    return { requests: Number(count), seconds };
  }
  throw new Error('must be a rate such as 6000/min or 100/s, over at most a day, or off');
};

export const webUrl: Parser<string> = (typed) => {
  if (/^https?:\/\//i.test(typed) && URL.canParse(typed)) return typed;
  throw new Error('must be an address that starts with https:// or http://');
};

export const postgresUrl: Parser<string> = (typed) => {
  if (/^postgres(ql)?:\/\//i.test(typed)) return typed;
  throw new Error('must be an address that starts with postgres://');
};

/** Text that goes into an HTTP header. */
export const headerValue: Parser<string> = (typed) => {
  if (/^[ -~]+$/.test(typed)) return typed;
  throw new Error('must be one line of plain ASCII; copy it again');
};

export const path: Parser<string> = (typed, cwd) => resolve(cwd, untildify(typed));

/** The name of an npm package as it is; anything else is a path. */
export const packageOrPath: Parser<string> = (typed, cwd) =>
  /^(@[\w.-]+\/)?\w[\w.-]*$/.test(typed) ? typed : path(typed, cwd);

export const fileText: Parser<string> = (typed, cwd) => {
  try {
    return readTextFile(path(typed, cwd));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`names a file that cannot be read (${code})`, { cause: error });
  }
};

/** The path of a file that holds the value. */
export function inFile<T>(parse: Parser<T>): Parser<T> {
  return (typed, cwd) => {
    const contents = fileText(typed, cwd).trim();
    if (contents === '') throw new Error('names an empty file');
    return parse(contents, cwd);
  };
}
