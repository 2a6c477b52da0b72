import { ArrayNotEmpty, IsOptional, Matches } from 'class-validator';
import { Arg, ControllerArgs, ListArgs, Period } from '../../../index.js';
import { PERCENT } from '../api/fields.js';
import { OBJECT_TYPES } from '../cameras/camera.args.js';

const LIMIT = { min: 1, max: 1000 };
const HOURS = { min: 1, max: 720 };
const TYPES = 'Such as motion, ring, smartDetectZone, smartAudioDetect, sensorOpened, sensorMotion';
export const MAX_WAIT_SECONDS = 300;

@Period()
export class HistoryArgs extends ListArgs {
  @Arg.text('Id or name; empty for all') camera_id: string = '';
  @Arg.integer('', LIMIT) override limit: number = 50;
  @Arg.integer('', HOURS) hours_back: number = 24;
}

export class DetectionArgs extends HistoryArgs {
  @Arg.choice(OBJECT_TYPES) detection_type: string = 'person';
  override limit: number = 20;
}

export class EventListArgs extends HistoryArgs {
  @IsOptional() @Arg.list('string', TYPES, { maxItems: 50 }) types?: string[];
}

export class SearchArgs extends HistoryArgs {
  @ArrayNotEmpty()
  @Matches(/^\w+:.{1,100}$/, { each: true, message: 'a label has the form color:black' })
  @Arg.list('string', 'From list_detection_labels', { maxItems: 20 })
  labels!: string[];

  @IsOptional() @Arg.integer('', PERCENT) min_confidence?: number;
}

@Period('start', { end: 'end' })
export class RecordingListArgs extends ListArgs {
  @Arg.text('Id or name') camera_id!: string;
  @Arg.integer('', HOURS) hours_back: number = 24;
}

export class EventRef extends ControllerArgs {
  @Arg.text() event_id!: string;
}

export class WaitArgs extends ControllerArgs {
  @Arg.text('Id or name; empty for all') camera_id: string = '';
  @IsOptional() @Arg.list('string', TYPES, { maxItems: 50 }) types?: string[];
  @IsOptional() @Arg.choice(OBJECT_TYPES) detection_type?: string;
  @Arg.integer('', { min: 1, max: MAX_WAIT_SECONDS }) timeout_seconds: number = 50;
}
