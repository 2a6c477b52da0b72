import { Injectable } from '@nestjs/common';
import { ToolError } from '../../common/errors.js';
import type { Fields } from '../../common/json.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import { RowArgs } from '../args/base-args.js';
import { HostTools } from '../catalogue/tool-definition.js';
import { Tool } from '../catalogue/tool.decorator.js';
import type { Invocation } from '../invocation.js';
import { Scope } from '../scope/scope.js';

@HostTools('anyone')
@Injectable()
export class ControllerTools {
  constructor(
    private readonly scope: Scope,
    private readonly consoles: ConsoleRegistry,
  ) {}

  @Tool({
    name: 'list_controllers',
    effect: 'read',
    description:
      'List the names that other tools take as controller. List tools also take "*" to ask them all.',
    keywords: 'consoles locations offices branches',
    rows: ['*'],
  })
  list(_args: RowArgs, { caller }: Invocation): Fields[] | Fields {
    const rows = this.scope.controllers(caller).map((name) => {
      const { host, site, simulated } = this.consoles.reader(name).controller;
      const site_name = this.consoles.displayName(name);
      const isDefault = name === this.consoles.defaultName();
      const console_name = this.consoles.reported(name)?.consoleName;
      // A cloud console's host is a long id that says nothing.
      const place = console_name === undefined ? { host } : { console_name, cloud: true };
      return { name, ...place, site, site_name, default: isDefault, simulated };
    });
    const note = this.scope.cloudProblem(caller);
    if (note === undefined) return rows;
    if (rows.length === 0) throw new ToolError('unavailable', note);
    return { result: rows, complete: false, note };
  }
}
