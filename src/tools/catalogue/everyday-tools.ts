import type { Type } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';

export const EverydayToolsMetadata = DiscoveryService.createDecorator<readonly string[]>();

/** The provider that puts these tools of a module into the core listing. */
export function provideEverydayTools(...names: string[]): Type {
  @EverydayToolsMetadata(names)
  class EverydayTools {}
  return EverydayTools;
}
