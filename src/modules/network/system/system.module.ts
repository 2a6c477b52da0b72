import { Module } from '@nestjs/common';
import { CoreModule } from '../core/index.js';
import { ConsoleBackupTools } from './console-backup.tools.js';
import { ConsoleTools } from './console.tools.js';
import { NetworkGlossary } from './network-glossary.js';
import { SiteSettingTools } from './site-setting.tools.js';
import { SiteTimeZone } from './site-time-zone.js';
import { SiteTools } from './site.tools.js';

@Module({
  imports: [CoreModule],
  providers: [
    SiteTools,
    SiteSettingTools,
    ConsoleTools,
    ConsoleBackupTools,
    SiteTimeZone,
    NetworkGlossary,
  ],
})
export class SystemModule {}
