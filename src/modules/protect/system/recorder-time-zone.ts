import { Injectable, type OnModuleInit } from '@nestjs/common';
import { textOf, TimeZones } from '../../../index.js';
import { ProtectApi } from '../api/protect-api.js';

/** Tells the host the time zone of a recorder that runs no Network. Only the internal API shows it. */
@Injectable()
export class RecorderTimeZone implements OnModuleInit {
  constructor(
    private readonly zones: TimeZones,
    private readonly protect: ProtectApi,
  ) {}

  onModuleInit(): void {
    this.zones.add(async ({ controller }) => {
      const protect = this.protect.on(controller.name);
      return protect.can('internal')
        ? textOf((await protect.object('internal', '/nvr')).timezone)
        : '';
    });
  }
}
