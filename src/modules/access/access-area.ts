import { applyDecorators, Injectable } from '@nestjs/common';
import { ModuleTag } from '../../index.js';

/** Marks a provider of Access tools. Access has no sites. */
export function AccessArea(area: string): ClassDecorator {
  return applyDecorators(
    Injectable(),
    ModuleTag('access', { area, consoleWide: true, app: 'access' }),
  );
}
