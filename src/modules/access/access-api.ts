import { Injectable } from '@nestjs/common';
import { Consoles } from '../../index.js';
import { AccessClient } from './access-client.js';

@Injectable()
export class AccessApi {
  constructor(private readonly consoles: Consoles) {}

  on(controller: string): AccessClient {
    return new AccessClient(this.consoles.reader(controller));
  }
}
