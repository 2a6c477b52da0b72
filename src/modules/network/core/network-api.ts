import { Injectable } from '@nestjs/common';
import { Consoles } from '../../../index.js';
import { Site } from './site.js';

@Injectable()
export class NetworkApi {
  constructor(private readonly consoles: Consoles) {}

  on(controller: string): Site {
    return new Site(this.consoles.reader(controller));
  }
}
