import { Injectable } from '@nestjs/common';
import type { Caller } from '../../auth/caller.js';
import { type ListedName, ListedTools } from '../../auth/listed-tools.js';
import { Catalogue } from '../catalogue/catalogue.js';
import { Scope } from './scope.js';

@Injectable()
export class ScopeListedTools extends ListedTools {
  constructor(
    private readonly catalogue: Catalogue,
    private readonly scope: Scope,
  ) {
    super();
  }

  of(caller: Caller): readonly ListedName[] {
    return this.scope.filter(this.catalogue.tools, { caller, view: { listing: 'full' } }).tools;
  }
}
