import { Injectable } from '@nestjs/common';
import { Consoles } from '../../../index.js';
import { ProtectClient } from './protect-client.js';

@Injectable()
export class ProtectApi {
  constructor(private readonly consoles: Consoles) {}

  on(controller: string): ProtectClient {
    return new ProtectClient(this.consoles.reader(controller));
  }
}
