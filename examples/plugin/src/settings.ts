import { Length } from 'class-validator';
import { Setting } from 'mcp-unifi';

export class AssetSettings {
  /** Begins the line of a client's note that holds its asset tag. */
  @Setting('EXAMPLE_ASSET_LABEL')
  @Length(2, 20)
  label: string = 'Asset:';
}
