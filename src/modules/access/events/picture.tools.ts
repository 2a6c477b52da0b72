import {
  Arg,
  ControllerArgs,
  Picture,
  recordPath,
  textOf,
  Tool,
  ToolError,
} from '../../../index.js';
import { AccessApi } from '../access-api.js';
import { AccessArea } from '../access-area.js';

class CaptureRef extends ControllerArgs {
  @Arg.text('From a row of get_timeline') capture_id!: string;
}

@AccessArea('events')
export class PictureTools {
  constructor(private readonly access: AccessApi) {}

  @Tool({
    name: 'get_door_picture',
    effect: 'read',
    description: "Get the picture that a door's reader took at an entry or refusal.",
    keywords: 'photo image capture badge',
  })
  async picture({ controller, capture_id }: CaptureRef): Promise<Picture> {
    const access = this.access.on(controller);
    const capture = await access.getOrNull(recordPath('/system/logs/resource', capture_id));
    const path = textOf(capture?.video_record_thumbnail);
    if (!path) throw new ToolError('not_found', `Access holds no picture for '${capture_id}'.`);
    return new Picture(await access.download(path), { capture_id });
  }
}
