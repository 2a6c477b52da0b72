import { applyDecorators, Injectable } from '@nestjs/common';
import { ModuleTag } from '../../index.js';

/** Marks a provider of Protect tools. Protect has no sites. */
export function ProtectArea(area: string): ClassDecorator {
  return applyDecorators(
    Injectable(),
    ModuleTag('protect', { area, consoleWide: true, app: 'protect' }),
  );
}
