import { IsInt, Matches, Max, Min, ValidateBy, type ValidationArguments } from 'class-validator';
import { Setting } from '../../../../index.js';

const exceedsStart = {
  validate: (stop: number, { object }: ValidationArguments): boolean =>
    stop > (object as VlanSettings).poolStart,
  defaultMessage: (): string => '$property must exceed IOT_DHCP_START_OFFSET',
};

/** What a new VLAN gets where the caller names no subnet or DHCP pool. */
export class VlanSettings {
  @Setting('IOT_SUBNET_TEMPLATE')
  @Matches(/\{vlan_id\}/, { message: '$property must contain {vlan_id}' })
  subnetTemplate: string = '10.0.{vlan_id}.0/24';

  @Setting('IOT_DHCP_START_OFFSET')
  @IsInt()
  @Min(2)
  @Max(254)
  poolStart: number = 100;

  @Setting('IOT_DHCP_STOP_OFFSET')
  @IsInt()
  @Min(2)
  @Max(254)
  @ValidateBy({ name: 'exceedsStart', validator: exceedsStart })
  poolStop: number = 200;
}
