import { InvalidArgumentError, Option } from 'commander';

export interface PortOptions {
  readonly port?: number;
}

export interface OutputOptions {
  readonly json?: boolean;
}

export function jsonOption(): Option {
  return new Option('--json', 'print JSON');
}

export function portOption(description: string): Option {
  return new Option('--port <port>', description).argParser(wholeNumber(0, 65_535));
}

/** A parser for a flag's value. */
export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const number = /^\d+$/.test(text.trim()) ? Number(text) : NaN;
    if (number >= min && number <= max) return number;
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

/** A parser for a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
