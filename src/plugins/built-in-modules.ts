import type { Type } from '@nestjs/common';
import { capitalize } from 'es-toolkit/string';

/** Loads one of the modules that ship with the server. One that is switched off is never read. */
export async function loadBuiltInModule(name: string): Promise<Type> {
  // Apart from the call, or Vitest takes it for a pattern and looks for .js files among the sources.
  const path = `../modules/${name}/${name}.module.js`;
  const exports = (await import(path)) as Record<string, Type>;
  return exports[`${capitalize(name)}Module`] as Type;
}
