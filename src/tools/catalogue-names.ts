import { Injectable } from '@nestjs/common';
import { type Known, KnownNames } from '../auth/known-names.js';
import { BUILT_IN_MODULES } from '../config/variables.js';
import { Settings } from '../config/settings.js';
import { Consoles } from '../unifi/console.js';
import { Catalogue } from './catalogue.js';

@Injectable()
export class CatalogueNames extends KnownNames {
  constructor(
    private readonly settings: Settings,
    private readonly catalogue: Catalogue,
    private readonly consoles: Consoles,
  ) {
    super();
  }

  known(): Known {
    const { moduleTools, switchedOff, modules } = this.catalogue;
    const names = this.consoles.names();
    const unlisted = this.settings.controllers
      .filter(
        ({ name, site }) => site === '*' && !names.some((known) => known.startsWith(`${name}/`)),
      )
      .map(({ name }) => `${name}/*`);
    return {
      tools: [...moduleTools, ...switchedOff],
      disabledTools: switchedOff.map((tool) => tool.name),
      modules,
      disabledModules: BUILT_IN_MODULES.filter((name) => !modules.includes(name)),
      controllers: [...names, ...unlisted],
    };
  }
}
