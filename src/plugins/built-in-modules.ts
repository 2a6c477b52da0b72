import type { Type } from '@nestjs/common';
import { capitalize } from 'es-toolkit/string';

/** Loads one of the modules that ship with the server. One that is switched off is never read. */
export async function loadBuiltInModule(name: string): Promise<Type> {
  const exports = (await import(`../modules/${name}/${name}.module.js`)) as Record<string, Type>;
  return exports[`${capitalize(name)}Module`] as Type;
}
