import { IsBoolean } from 'class-validator';
import { Setting } from '../../index.js';

export class AccessSettings {
  @Setting('MCP_UNIFI_ACCESS_WRITES')
  @IsBoolean()
  writes: boolean = false;
}
