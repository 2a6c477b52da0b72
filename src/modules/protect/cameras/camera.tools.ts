import { Injectable } from '@nestjs/common';
import { Consoles, type Fields, ListArgs, ModuleTag, Tool } from '../../../index.js';

@ModuleTag('protect', { area: 'cameras' })
@Injectable()
export class CameraTools {
  constructor(private readonly consoles: Consoles) {}

  @Tool({
    name: 'list_cameras',
    effect: 'read',
    description: 'Lists cameras with their model and connection state.',
    rows: ['id', 'name', 'type', 'mac', 'state'],
  })
  list(args: ListArgs): Promise<Fields[]> {
    const unifi = this.consoles.reader(args.controller);
    const root = unifi.controller.protectApi === 'internal' ? '/api' : '/integration/v1';
    return unifi.get('protect', `${root}/cameras`);
  }
}
