import type { FactoryProvider, Type } from '@nestjs/common';
import { validateSync } from 'class-validator';
import { StartupError } from '../common/errors.js';
import type { Environment } from './environment.js';
import * as parse from './parsers.js';
import { Settings } from './settings.js';
import { readTable } from './table.js';

const VARIABLE_BY_PROPERTY = Symbol('variable by property');

const number: parse.Parser<number> = (typed) => {
  if (Number.isFinite(Number(typed))) return Number(typed);
  throw new Error('must be a number');
};

const PARSER_BY_TYPE = new Map<unknown, parse.Parser<unknown>>([
  [Number, number],
  [Boolean, parse.flag],
  [Array, parse.listOf(parse.text)],
]);

/** Fills a `string`, `number`, `boolean` or `string[]` from a variable. Its initialiser is the default. */
export function Setting(variable: string): (prototype: object, property: string) => void {
  return (prototype, property) => {
    const variables = { ...variablesOf(prototype), [property]: variable.toUpperCase() };
    Reflect.defineMetadata(VARIABLE_BY_PROPERTY, variables, prototype);
  };
}

/** Provides a class of `@Setting`s, checked by its class-validator rules. A bad value stops start-up. */
export function provideSettings<T extends object>(type: Type<T>): FactoryProvider<T> {
  return {
    provide: type,
    inject: [Settings],
    useFactory: ({ environment }: Settings) => fill(new type(), environment),
  };
}

function variablesOf(target: object): Readonly<Record<string, string>> {
  return (Reflect.getMetadata(VARIABLE_BY_PROPERTY, target) ?? {}) as Record<string, string>;
}

function fill<T extends object>(settings: T, environment: Environment): T {
  const variables = variablesOf(settings);
  for (const [property, variable] of Object.entries(variables)) {
    // A property without a type annotation has no metadata, but its default shows the type.
    const fallback: unknown = Reflect.get(settings, property);
    const type: unknown =
      fallback?.constructor ?? Reflect.getMetadata('design:type', settings, property);
    const { value } = readTable(
      { value: [PARSER_BY_TYPE.get(type) ?? parse.text] },
      { cwd: process.cwd(), text: () => environment[variable], label: () => variable },
    );
    if (value !== undefined) Reflect.set(settings, property, value);
  }

  const [problem] = validateSync(settings, { forbidUnknownValues: false });
  if (!problem) return settings;
  const variable = variables[problem.property] ?? problem.property;
  const rules = Object.values(problem.constraints ?? {}).map((rule) =>
    rule.replace(new RegExp(`^${problem.property} `), ''),
  );
  throw new StartupError(`${variable} is not valid: ${rules.join('; ')}.`);
}
