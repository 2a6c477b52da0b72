import type { InstanceWrapper } from '@nestjs/core/injector/instance-wrapper.js';

const origins = new WeakMap<object, string>();

/** Notes where a Nest module comes from, in words such as `plugin 'ups'`. */
export function setOrigin(module: object, origin: string): void {
  origins.set(module, origin);
}

/** Names a provider so that the operator knows which plugin to mend. */
export function labelOf({ name, host }: InstanceWrapper): string {
  const origin = host && origins.get(host.metatype);
  return `${name} in ${origin ?? host?.name}`;
}
