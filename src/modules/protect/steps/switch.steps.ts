import { Injectable } from '@nestjs/common';
import {
  type ConsoleReader,
  type ConsoleWriter,
  type Fields,
  type Step,
  type StepHandler,
  StepKind,
} from '../../../index.js';
import { ProtectClient } from '../api/protect-client.js';
import { switchOf } from './switches.js';
import { SWITCH_STEP } from './target.js';

@StepKind(SWITCH_STEP)
@Injectable()
export class SwitchSteps implements StepHandler {
  read(step: Step, unifi: ConsoleReader): Promise<Fields | null> {
    return switchOf(step).read(new ProtectClient(unifi), step);
  }

  async write(step: Step, unifi: ConsoleWriter): Promise<void> {
    await switchOf(step).write(new ProtectClient(unifi), step, step.after ?? {});
  }
}
